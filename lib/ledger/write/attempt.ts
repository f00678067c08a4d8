import { emptyContent } from "../../gate/content.ts";
import { timeAfter } from "../../core/governance/halts.ts";
import type { Governance } from "../../core/governance/state.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN } from "../../core/records/record.ts";
import { millisecondsAt } from "../../core/records/time.ts";
import type { Draft, CommitResult } from "./draft.ts";
import { type Damage, mayHaveBeen } from "../integrity/damage.ts";
import { type Halt, haltedBy } from "../integrity/halts.ts";
import type { Head } from "../read/head.ts";
import type { Locks } from "./locks.ts";
import type { MemoryLookups } from "../cache/memory-lookups.ts";
import { type Clocks, Stage } from "./stage.ts";
import type { Store } from "../read/store.ts";
import type { LoadedTrajectory } from "../cache/loaded-trajectory.ts";
import type { Slot, TrajectoryCache } from "../cache/trajectory-cache.ts";
import type { Writer } from "./writer.ts";

/** Thrown inside a transaction whose footing has changed. The ledger runs it again. */
export class RetryTransaction extends Error {
  override readonly name = "RetryTransaction";
}

export interface Machinery extends Clocks {
  writer: Writer;
  store: Store;
  workspaces: TrajectoryCache;
  locks: Locks;
  recalls: MemoryLookups;
  damage: Damage;
  haltsAt: (head: Head) => Halt[];
}

/** One try at a transaction, on one draft. It may stage once. */
export class Attempt {
  readonly draft: Draft;
  readonly store: Store;
  readonly recalls: MemoryLookups;
  readonly damage: Damage;
  /** What the data folder must know of before it is acknowledged: people's decisions for good, and steps in passing. */
  wrote?: "decision" | "step" | "oversight";
  /** The fate of what it staged, if it has. */
  staged?: Promise<CommitResult>;
  readonly #machinery: Machinery;
  readonly #slots: Slot[] = [];
  readonly #began: Governance;
  #unlock?: () => void;

  constructor(machinery: Machinery) {
    this.#machinery = machinery;
    this.draft = machinery.writer.draft;
    this.#began = this.governance;
    this.damage = machinery.damage;
    this.store = machinery.store;
    this.recalls = machinery.recalls;
  }

  /** With all that is staged. It may change across an `await`. */
  get governance(): Governance {
    return this.draft.head.governance;
  }

  get now(): number {
    const { clock, gateClock = clock } = this.#machinery;
    return Math.max(gateClock(), this.draft.head.time);
  }

  get halts(): Halt[] {
    return this.#machinery.haltsAt(this.draft.head);
  }

  get committedSize(): number {
    return this.#machinery.writer.committed.tree.size;
  }

  /** A trajectory for an agent to write to. A halted gate does not even repeat an earlier answer. */
  lock(id: string): Promise<LoadedTrajectory> {
    const [halt] = this.halts;
    return halt ? Promise.reject(haltedBy(halt)) : this.lockForMotion(id);
  }

  /** Nothing else writes to the trajectory until this attempt has staged or given up. */
  async lockForMotion(id: string): Promise<LoadedTrajectory> {
    this.#unlock = await this.#machinery.locks.take(id);
    return this.peekWhole(id);
  }

  /** As `peek`, for deciding on: it refuses a trajectory that was altered, or may have lost its end. */
  async peekWhole(id: string): Promise<LoadedTrajectory> {
    this.damage.assertUnaltered(id);
    const workspace = await this.peek(id);
    if (workspace.missingAfter === undefined) return workspace;
    // So that it is read again, in case the row is put back.
    workspace.isSpoiled = true;
    throw mayHaveBeen(workspace.missingAfter, `the last of trajectory ${id}`);
  }

  /** A trajectory to read. Others may write to it across an `await`. */
  async peek(id: string): Promise<LoadedTrajectory> {
    this.#assertCurrent();
    const slot = this.#machinery.workspaces.hold(id, this.draft);
    this.#slots.push(slot);
    await slot.ready;
    if (this.governance.revocations.erased.has(id)) slot.workspace.content = emptyContent();
    return slot.workspace;
  }

  /** `write` must not wait. If it throws, none of its records is kept. */
  stage<Result>(write: (stage: Stage) => Result): Result {
    this.#assertCurrent();
    // What was checked under one policy, a credential above all, is never recorded under another.
    if (this.governance.policy !== this.#began.policy || this.governance.halts !== this.#began.halts)
      throw new RetryTransaction();
    if (this.staged) throw new Error("A transaction stages once.");
    const stage = new Stage(this.draft.head, this.#machinery);
    let result: Result;
    try {
      result = write(stage);
    } catch (error) {
      for (const workspace of stage.touched) workspace.isSpoiled = true;
      throw error;
    }
    if (stage.entries.length === 0) return result;
    const { entries, governance, oversightRoot } = stage;
    const time = millisecondsAt(timeAfter(governance, entries.at(-1)!.sealed.record));
    this.draft.add(entries, { governance, oversightRoot, time });
    const { kind, chain } = entries.at(-1)!.sealed.record;
    this.wrote =
      chain === OVERSIGHT_CHAIN ? "oversight" : kind === "vote" || chain === GOVERNANCE_CHAIN ? "decision" : "step";
    this.staged = this.draft.flushed;
    this.#machinery.writer.commitSoon();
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
    for (const slot of this.#slots) this.#machinery.workspaces.release(slot);
  }

  #assertCurrent(): void {
    if (this.draft.fate) throw new RetryTransaction();
  }
}
