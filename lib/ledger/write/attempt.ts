import { isErased } from "../../core/checks/lapse.ts";
import { emptyContent } from "../../gate/content.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { timeAfter } from "../../core/governance/halts.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN } from "../../core/records/record.ts";
import { millisecondsAt } from "../../core/records/time.ts";
import { type CommitResult, type Draft, type ExpiryMark, RetryTransaction } from "./draft.ts";
import { type Damage, mayHaveBeen } from "../integrity/damage.ts";
import { type Halt, haltedBy } from "../integrity/halts.ts";
import { erasuresAmong } from "../read/erasures.ts";
import type { Head } from "../read/head.ts";
import type { Locks } from "./locks.ts";
import { type MemoryLookup, type MemoryLookups, memoryRowKey } from "../cache/memory-lookups.ts";
import { type Clocks, Stage } from "./stage.ts";
import { corrupt, type Store } from "../read/store.ts";
import { type LoadedTrajectory, OTHER_CONTENT } from "../cache/loaded-trajectory.ts";
import type { Slot, TrajectoryCache } from "../cache/trajectory-cache.ts";
import type { SubjectClaims } from "./subject-claims.ts";
import type { Writer } from "./writer.ts";

const CREDENTIAL_SOURCES = ["policy", "enrolled", "halts"] as const;
const NONE: ReadonlySet<string> = new Set();

export interface AttemptContext extends Clocks {
  writer: Writer;
  store: Store;
  trajectories: TrajectoryCache;
  locks: Locks;
  memory: MemoryLookups;
  subjects: SubjectClaims;
  damage: Damage;
  haltsAt: (head: Head) => Halt[];
}

/** One try at a transaction, on one draft. It may stage once. */
export class Attempt {
  readonly draft: Draft;
  readonly store: Store;
  readonly memory: MemoryLookups;
  readonly subjects: SubjectClaims;
  readonly damage: Damage;
  /** Decides how the head is saved to the data folder before the answer: flushed for a decision, unflushed for a step. */
  wrote?: "decision" | "step" | "oversight";
  /** The data folder must then list the erasure before the answer. */
  hasErased = false;
  /** How the commit of what it staged ends, if it has staged. */
  staged?: Promise<CommitResult>;
  readonly #context: AttemptContext;
  readonly #slots: Slot[] = [];
  readonly #began: Governance;
  #unlock?: () => void;
  #expired?: Set<string>;
  readonly #expiries: ExpiryMark;

  constructor(context: AttemptContext) {
    this.#context = context;
    this.draft = context.writer.draft;
    this.#began = this.governance;
    this.#expiries = this.draft.expiries;
    this.damage = context.damage;
    this.store = context.store;
    this.memory = context.memory;
    this.subjects = context.subjects;
  }

  /** With all that is staged. It may change across an `await`. */
  get governance(): Governance {
    return this.draft.head.governance;
  }

  get now(): number {
    const { clock, gateClock = clock } = this.#context;
    return Math.max(gateClock(), this.draft.head.time);
  }

  get halts(): Halt[] {
    return this.#context.haltsAt(this.draft.head);
  }

  get committedSize(): number {
    return this.#context.writer.committed.tree.size;
  }

  /** A trajectory for an agent to write to. A halted gate does not even repeat an earlier answer. */
  lock(id: string): Promise<LoadedTrajectory> {
    const [halt] = this.halts;
    return halt ? Promise.reject(haltedBy(halt)) : this.lockForMotion(id);
  }

  /** Nothing else writes to the trajectory until this attempt has staged or given up. */
  async lockForMotion(id: string): Promise<LoadedTrajectory> {
    this.#unlock = await this.#context.locks.take(id);
    return this.peekIntact(id);
  }

  /** As `peek`, for deciding on: it refuses a trajectory that was altered, or may have lost its end. */
  async peekIntact(id: string): Promise<LoadedTrajectory> {
    this.damage.assertUnaltered(id);
    const loaded = await this.peek(id);
    if (loaded.missingAfter === undefined) return loaded;
    // So that it is read again, in case the row is put back.
    loaded.isDirty = true;
    throw mayHaveBeen(loaded.missingAfter, `the last of trajectory ${id}`);
  }

  /** A trajectory to read. Others may write to it across an `await`. */
  async peek(id: string): Promise<LoadedTrajectory> {
    this.#assertCurrent();
    const slot = this.#context.trajectories.hold(id, this.draft);
    this.#slots.push(slot);
    await slot.ready;
    if (isErased(this.governance, slot.loaded.trajectory)) slot.loaded.content = emptyContent();
    return slot.loaded;
  }

  /** Finds the entry that was written before the lookup began. One written since has been announced, and is newer. */
  async loadMemory(lookup: MemoryLookup): Promise<void> {
    await this.flush();
    const [rowKey, size] = [memoryRowKey(lookup.key), this.committedSize];
    this.damage.assertUnaltered(rowKey);
    const row = await this.store.lastOfKey(rowKey, size);
    const missing = await this.damage.lastMissing(row?.index ?? -1, size);
    if (missing !== undefined) throw mayHaveBeen(missing, "the latest memory entry under this key");
    if (!row) return;
    const [writer, payloads] = await Promise.all([
      this.peekIntact(row.chain),
      this.store.payloads<StepPayload>([row.index]),
    ]);
    const entry = writer.trajectory.memory.get(lookup.key);
    if (!entry || lookup.found) return;
    const payload = payloads.get(entry.index);
    const isGone = isErased(this.governance, writer.trajectory);
    const write = writer.trajectory.steps.get(entry.step!)!;
    if (!isGone && !isAuthentic(write, payload)) throw corrupt(entry.index, OTHER_CONTENT);
    lookup.found = { entry, writer, inherited: isGone ? undefined : payload?.brings };
  }

  /** Lets `Stage.isErased` answer for these trajectories, without loading them. */
  async readErasures(ids: readonly string[]): Promise<void> {
    if (ids.length === 0) return;
    await this.flush();
    const erasures = await erasuresAmong({ store: this.store, head: this.#context.writer.committed }, ids);
    for (const id of erasures.keys()) (this.#expired ??= new Set()).add(id);
  }

  /** `write` must not wait. If it throws, none of its records is kept. */
  stage<Result>(write: (stage: Stage) => Result): Result {
    this.#assertCurrent();
    // What was checked under one policy, a credential above all, is never recorded under another.
    if (CREDENTIAL_SOURCES.some((part) => this.governance[part] !== this.#began[part])) throw new RetryTransaction();
    if (this.staged) throw new Error("A transaction stages once.");
    for (let mark = this.#expiries.next; mark; mark = mark.next) (this.#expired ??= new Set()).add(mark.trajectory);
    const stage = new Stage(this.draft.head, this.#context, this.#expired ?? NONE);
    let result: Result;
    try {
      result = write(stage);
    } catch (error) {
      for (const loaded of stage.touched) loaded.isDirty = true;
      throw error;
    }
    if (stage.entries.length === 0) return result;
    const { entries, governance, oversightRoot } = stage;
    const time = millisecondsAt(timeAfter(governance, entries.at(-1)!.sealed.record));
    this.draft.add(entries, { governance, oversightRoot, time });
    const { kind, chain } = entries.at(-1)!.sealed.record;
    const isDecision = kind === "vote" || kind === "standing" || kind === "retraction" || chain === GOVERNANCE_CHAIN;
    this.wrote = chain === OVERSIGHT_CHAIN ? "oversight" : isDecision ? "decision" : "step";
    this.hasErased = entries.some(({ erases }) => erases?.length);
    this.staged = this.draft.flushed;
    this.#context.writer.commitSoon();
    return result;
  }

  /** Waits until all that is staged is on disk, so that it can be read back. */
  async flush(): Promise<void> {
    if ((await this.draft.flushed) !== "committed") throw new RetryTransaction();
  }

  unlock(): void {
    this.#unlock?.();
    this.#unlock = undefined;
  }

  release(): void {
    for (const slot of this.#slots) this.#context.trajectories.release(slot);
  }

  #assertCurrent(): void {
    if (this.draft.discardedWith) throw new RetryTransaction();
  }
}
