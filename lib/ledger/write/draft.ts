import type { Governance } from "../../core/governance/state.ts";
import { type Base, Batch, type Entry } from "./batch.ts";
import type { Head } from "../read/head.ts";
import type { StoredHead } from "../read/read-head.ts";

/** How a batch ended. After `outrun`, another writer got there first and the work can be done again. */
export type CommitResult = "committed" | "outrun" | Error;

/** Thrown inside a transaction when the state that it read has changed. The ledger then runs it again. */
export class RetryTransaction extends Error {
  override readonly name = "RetryTransaction";
}

export interface ClosedBatch {
  batch: Batch;
  /** The ledger once the batch is committed. */
  head: StoredHead;
  settle: (result: CommitResult) => void;
}

/** A place in the sequence of a draft's expiries. It leads only forward, so what nobody holds any more is freed. */
export interface ExpiryMark {
  next?: ExpiryMark & { trajectory: string };
}

/** The ledger as it will be if all that is staged commits. It is thrown away whole when a commit fails. */
export class Draft {
  readonly head: Head;
  /** Set once the draft is thrown away. */
  discardedWith?: Exclude<CommitResult, "committed">;
  /** Settles when all that is staged so far has committed or failed. */
  flushed: Promise<CommitResult> = Promise.resolve("committed");
  /** From here, an attempt finds the expiries that are staged after it began. */
  expiries: ExpiryMark = {};
  #base: Base;
  #open?: Omit<ClosedBatch, "head">;

  constructor({ tree, governance, oversightRoot, time, last }: StoredHead) {
    this.head = { tree: tree.clone(), governance, oversightRoot, time };
    this.#base = last;
  }

  add(entries: Entry[], after: { governance: Governance; oversightRoot: string; time: number }): void {
    if (!this.#open) {
      const batch = new Batch(this.#base);
      this.flushed = new Promise((settle) => (this.#open = { batch, settle }));
    }
    for (const entry of entries) {
      this.#open!.batch.add(entry, this.head.tree);
      const { kind, chain } = entry.sealed.record;
      if (kind !== "expiry") continue;
      this.expiries.next = { trajectory: chain };
      this.expiries = this.expiries.next;
    }
    Object.assign(this.head, after);
  }

  /** Closes the open batch, if there is one. What is staged from now on goes into the next. */
  closeBatch(): ClosedBatch | undefined {
    const open = this.#open;
    if (!open) return undefined;
    this.#open = undefined;
    this.#base = open.batch.last;
    const { tree, governance, oversightRoot, time } = this.head;
    const head = { tree: tree.clone(), governance, oversightRoot, time, last: this.#base };
    return { batch: open.batch, settle: open.settle, head };
  }

  discard(result: Exclude<CommitResult, "committed">): void {
    this.discardedWith = result;
    this.closeBatch()?.settle(result);
  }
}
