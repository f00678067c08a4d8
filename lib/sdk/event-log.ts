import { canonicalJson } from "../crypto/canonical.ts";
import { utf8 } from "../crypto/encoding.ts";
import { chainHash, randomHex, sha256Hex } from "../crypto/hash.ts";
import { eventChainStart, eventsMessage } from "../crypto/messages.ts";
import { type Signer, signerFromPem } from "../crypto/signature.ts";
import type { Decision } from "../records/decision.ts";
import { HoldfastError, isHoldfastError } from "../records/errors.ts";
import { defined, isJsonObject } from "../records/json.ts";
import type { Action, SignedEvent } from "../records/step.ts";
import { isDecisionOn } from "./answers.ts";
import { type Connection, sleep } from "./connection.ts";
import { snapshot } from "./outcome.ts";

export interface EventLogOptions {
  agent: string;
  trajectory: string;
  /** PKCS#8 PEM, as `holdfast keygen` makes. The policy lists its public key for the agent, or for one above it. */
  privateKey: string;
}

interface Link {
  event: SignedEvent;
  head: string;
  bytes: number;
}

const MAX_BATCH_EVENTS = 1000;
/** A request may have 8 MiB. This leaves room for the batch's own fields. */
const MAX_BATCH_BYTES = 8 * 1024 * 1024 - 4096;

/** One agent's signed chain of what it has already done in one trajectory. The gate judges it afterwards. */
export class EventLog {
  readonly #connection: Connection;
  readonly #place: { agent: string; trajectory: string };
  readonly #signer: Signer;
  /** Acknowledged events stay too: a gate that was restored from a backup asks for them again. */
  readonly #links: Link[] = [];
  readonly #unclaimed = new Map<number, Decision>();
  #acknowledged = 0;
  #claimed = 0;
  #flushing: Promise<unknown> = Promise.resolve();

  constructor(connection: Connection, { agent, trajectory, privateKey }: EventLogOptions) {
    this.#connection = connection;
    this.#place = { agent, trajectory };
    this.#signer = signerFromPem(privateKey);
  }

  /** Adds an event to the chain, and gives its id. Nothing is sent until `flush`. */
  add(action: Action, { evidence, grant }: { evidence?: string[]; grant?: string } = {}): string {
    const [id, time, nonce] = [`${action.type}-${randomHex(8)}`, new Date().toISOString(), randomHex(16)];
    const event = defined({ id, time, nonce, action: snapshot(action), evidence: evidence?.slice(), grant });
    const text = canonicalJson(event);
    const bytes = utf8(text).length + 1;
    if (bytes > MAX_BATCH_BYTES) throw new HoldfastError("too_large", "An event may have at most 8 MiB.");
    const head = chainHash(this.#links.at(-1)?.head ?? eventChainStart(this.#place), sha256Hex(text));
    this.#links.push({ event, head, bytes });
    return id;
  }

  /** Sends what is new, and gives its decisions. After a failure, call it again: no event is lost or doubled. */
  flush(): Promise<Decision[]> {
    const flushed = this.#flushing.then(() => this.#flush());
    this.#flushing = flushed.catch(() => undefined);
    return flushed;
  }

  async #flush(): Promise<Decision[]> {
    const end = this.#links.length;
    const deadline = Date.now() + this.#connection.milliseconds;
    for (let pause = 50; this.#acknowledged < end;) {
      try {
        await this.#send(this.#acknowledged, end);
      } catch (error) {
        const expected = isHoldfastError(error, "gap") ? Number(error.details.expected) : Number.NaN;
        if (Date.now() + pause >= deadline) throw error;
        if (Number.isInteger(expected) && expected >= 0 && expected < this.#acknowledged) this.#acknowledged = expected;
        // The delegation that these events rest on is in another agent's chain, which has not arrived.
        else if (isHoldfastError(error, "not_yet")) await sleep((pause = Math.min(pause * 2, 1000)));
        else throw error;
      }
    }
    const decisions = [...this.#unclaimed.values()];
    this.#unclaimed.clear();
    this.#claimed = end;
    return decisions;
  }

  async #send(from: number, end: number): Promise<void> {
    let room = MAX_BATCH_BYTES;
    const links = this.#links
      .slice(from, Math.min(end, from + MAX_BATCH_EVENTS))
      .filter(({ bytes }) => (room -= bytes) >= 0);
    const events = links.map(({ event }) => event);
    const { head } = links.at(-1)!;
    const { trajectory } = this.#place;
    const isAnswer = (value: unknown): value is { decisions: Decision[] } => {
      const decisions = isJsonObject(value) && value.head === head ? value.decisions : undefined;
      return Array.isArray(decisions) && events.every(({ id }, at) => isDecisionOn({ id, trajectory }, decisions[at]));
    };
    const batch = { ...this.#place, from, events, head, signature: this.#signer.sign(eventsMessage(head)) };
    const { decisions } = await this.#connection.call("/api/v1/events", batch, isAnswer);
    for (const [at, decision] of decisions.entries()) {
      if (from + at >= this.#claimed) this.#unclaimed.set(from + at, decision);
    }
    this.#acknowledged = from + events.length;
  }
}
