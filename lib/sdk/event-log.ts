import pLimit from "p-limit";
import { canonicalJson } from "../core/crypto/canonical.ts";
import { utf8 } from "../core/crypto/encoding.ts";
import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { signerFromPem } from "../core/crypto/signature.ts";
import type { Decision } from "../core/records/decision.ts";
import { type ErrorCode, HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { defined } from "../core/records/json.ts";
import type { Action } from "../core/records/step.ts";
import { type Connection, sleep } from "./connection.ts";
import { type ChainEnd, endIn, EventChain, type HashedEvent, headAfter } from "./event-chain.ts";
import { snapshot } from "./outcome.ts";

export interface EventLogOptions {
  agent: string;
  trajectory: string;
  /** PKCS#8 PEM, as `holdfast keygen` makes. The policy lists its public key for the agent, or for one above it. */
  privateKey: string;
}

/** An event that is not on the ledger, with the gate's reason. */
export interface RefusedEvent {
  id: string;
  code: ErrorCode;
  message: string;
}

interface Entry extends HashedEvent {
  bytes: number;
  hasDecision?: true;
  /** A whole flush has waited for it in vain, so other events may now go first. */
  isOverdue?: true;
}

const MAX_BATCH_EVENTS = 1000;
/** A request may have 8 MiB. This leaves room for the batch's own fields. */
const MAX_BATCH_BYTES = 8 * 1024 * 1024 - 4096;
/** The refusals that one event can bring on its batch. Nothing of such a batch is stored. */
const OF_ONE_EVENT: ErrorCode[] = ["invalid", "conflict", "forbidden", "too_large", "not_yet"];

function isTask({ event }: Entry): boolean {
  return event.action?.type === "task";
}

/** One agent's signed chain of what it has already done in one trajectory. The gate judges it afterwards. */
export class EventLog {
  readonly #chain: EventChain;
  readonly #milliseconds: number;
  /** These stay: a gate that was restored from a backup asks for them again. */
  readonly #recorded: Entry[] = [];
  /** Their order changes only once the gate has refused the first, since a batch with no answer may have been stored. */
  #unsent: Entry[] = [];
  /** The chain before and after `#recorded`. An earlier process may have begun it, so the gate is asked. */
  #span: { start: ChainEnd; end: ChainEnd } | undefined;
  #batchSize = MAX_BATCH_EVENTS;
  /** A refused task that had labels. Until another is recorded, the gate would put their values on the ledger unmasked. */
  #refusedTask: string | undefined;
  readonly #droppedIds = new Set<string>();
  /** What the caller has not been told yet. */
  readonly #dropped: RefusedEvent[] = [];
  readonly #decisions: Decision[] = [];
  readonly #oneAtATime = pLimit(1);

  constructor(connection: Connection, { agent, trajectory, privateKey }: EventLogOptions) {
    this.#chain = new EventChain(connection, { agent, trajectory }, signerFromPem(privateKey));
    this.#milliseconds = connection.milliseconds;
  }

  /** Adds an event to the chain, and gives its id. Nothing is sent until `flush`. */
  add(action: Action, { evidence, grant }: { evidence?: string[]; grant?: string } = {}): string {
    const [id, time, nonce] = [`${action.type}-${randomHex(8)}`, new Date().toISOString(), randomHex(16)];
    const event = defined({ id, time, nonce, action: snapshot(action), evidence: evidence?.slice(), grant });
    const text = canonicalJson(event);
    const bytes = utf8(text).length + 1;
    if (bytes > MAX_BATCH_BYTES) throw new HoldfastError("too_large", "An event may have at most 8 MiB.");
    this.#unsent.push({ event, hash: sha256Hex(text), bytes });
    return id;
  }

  /**
   * Sends what is new, and gives its decisions. After a failure, call it again: no event is lost or doubled. If the gate
   * refuses some events, it sends the others and then throws, with `details.refused` and `details.decisions`.
   */
  flush(): Promise<Decision[]> {
    return this.#oneAtATime(() => this.#flush());
  }

  async #flush(): Promise<Decision[]> {
    const queue = this.#unsent.splice(0);
    const waiting = await this.#sendInTime(queue).finally(() => (this.#unsent = queue.concat(this.#unsent)));
    const refused = [...this.#dropped.splice(0), ...waiting];
    const [first] = refused;
    if (!first) return this.#decisions.splice(0);
    const more = refused.length > 1 ? ` Nor are ${refused.length - 1} more, which details.refused lists.` : "";
    throw new HoldfastError(first.code, `Event ${first.id} is not recorded. ${first.message}${more}`, {
      refused,
      decisions: [...this.#decisions],
    });
  }

  /** Empties the queue but for the events whose delegation, in another agent's chain, does not arrive in time. */
  async #sendInTime(queue: Entry[]): Promise<RefusedEvent[]> {
    const deadline = Date.now() + this.#milliseconds;
    for (let pause = 100; ; pause = Math.min(pause * 2, 1000)) {
      const isLastTry = Date.now() + pause >= deadline;
      if (isLastTry) for (const entry of queue) entry.isOverdue = true;
      try {
        const waiting = await this.#sendAll(queue);
        if (this.#lacksTask(queue)) {
          const message = `It waits for a task in place of ${this.#refusedTask}, whose labels it may need.`;
          return queue.map(({ event: { id } }) => ({ id, code: "not_yet", message }));
        }
        if (queue.length === 0 || isLastTry) return waiting;
      } catch (error) {
        if (isLastTry || !isHoldfastError(error, "halted")) throw error;
      }
      await sleep(pause);
    }
  }

  /** Tries each event once. Those that are overtaken go to the back of the queue, and are what it gives. */
  async #sendAll(queue: Entry[]): Promise<RefusedEvent[]> {
    const waiting: RefusedEvent[] = [];
    while (queue.length > waiting.length && !this.#lacksTask(queue)) {
      if (this.#refusedTask !== undefined) queue.unshift(...queue.splice(queue.findIndex(isTask), 1));
      let room = MAX_BATCH_BYTES;
      const size = Math.min(this.#batchSize, queue.length - waiting.length);
      const batch = queue.slice(0, size).filter(({ bytes }) => (room -= bytes) >= 0);
      const refusal = await this.#send(batch, queue);
      // Halving finds the event at fault, even where the gate could not parse far enough to name it.
      this.#batchSize = refusal ? Math.ceil(batch.length / 2) : Math.min(this.#batchSize * 2, MAX_BATCH_EVENTS);
      if (!refusal || batch.length > 1) continue;

      const { event, isOverdue } = batch[0]!;
      const { code, message } = refusal;
      if (code !== "not_yet") this.#drop(queue, { code, message });
      else if (this.#droppedIds.has(event.grant ?? "")) {
        this.#drop(queue, { code: "invalid", message: `Its grant, event ${event.grant}, was refused.` });
      } else if (!isOverdue) break;
      else for (const id of this.#postpone(queue, waiting.length)) waiting.push({ id, code, message });
    }
    return waiting;
  }

  #lacksTask(queue: Entry[]): boolean {
    return this.#refusedTask !== undefined && !queue.some(isTask);
  }

  /** Moves a batch from the queue's front to the ledger, or gives the refusal that one of its events has caused. */
  async #send(batch: Entry[], queue: Entry[]): Promise<HoldfastError | undefined> {
    try {
      if (!this.#span) {
        const end = await this.#chain.findEnd(batch[0]!.event.grant);
        this.#span = { start: end, end };
      }
      const { end, decisions } = await this.#chain.append(this.#span.end, batch);
      this.#span.end = end;
      for (const [at, entry] of queue.splice(0, batch.length).entries()) {
        if (!entry.hasDecision) this.#decisions.push(decisions[at]!);
        if (isTask(entry)) this.#refusedTask = undefined;
        entry.hasDecision = true;
        this.#recorded.push(entry);
      }
    } catch (error) {
      const end = endIn(error);
      if (end && this.#span && end.count < this.#span.end.count) this.#goBack(end, queue);
      // Until the chain's end is found no event has been sent, so none can be invalid.
      else if (isHoldfastError(error) && (this.#span ? OF_ONE_EVENT : ["not_yet"]).includes(error.code)) return error;
      else throw error;
    }
    return undefined;
  }

  /** The gate has lost events. Those of this log are queued again; those of an earlier process are gone. */
  #goBack(end: ChainEnd, queue: Entry[]): void {
    const start = end.count < this.#span!.start.count ? end : this.#span!.start;
    const again = this.#recorded.splice(end.count - start.count).concat(queue.splice(0));
    for (const entry of again) queue.push(entry);
    this.#span = { start, end: { count: end.count, head: headAfter(start.head, this.#recorded) } };
  }

  #drop(queue: Entry[], reason: Omit<RefusedEvent, "id">): void {
    const { id, action } = queue.shift()!.event;
    if (action?.type === "task" && Object.keys(action.labels ?? {}).length > 0) this.#refusedTask = id;
    this.#droppedIds.add(id);
    this.#dropped.push({ id, ...reason });
  }

  /** Moves the first event to the back, with those that would be misjudged without it, and gives their ids. */
  #postpone(queue: Entry[], alreadyPostponed: number): Set<string> {
    const { id: first, grant: awaited } = queue[0]!.event;
    const ids = new Set([first]);
    const [ready, postponed]: [Entry[], Entry[]] = [[], []];
    let mayHaveGrant = (this.#span?.end.count ?? 0) > 0;
    for (const entry of queue.splice(0, queue.length - alreadyPostponed)) {
      const { id, action, evidence, grant } = entry.event;
      const named = [id, grant, evidence, action.type === "result" ? action.of : undefined].flat();
      const lacksGrant = grant === undefined ? !mayHaveGrant && action.type !== "task" : grant === awaited;
      if (lacksGrant || named.some((name) => name !== undefined && ids.has(name))) ids.add(id);
      else mayHaveGrant = true;
      (ids.has(id) ? postponed : ready).push(entry);
    }
    for (const entry of ready.concat(queue.splice(0), postponed)) queue.push(entry);
    return ids;
  }
}
