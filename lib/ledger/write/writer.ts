import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import type { Batch, Entry } from "./batch.ts";
import type { Vault } from "../content/vault.ts";
import type { Database } from "../database/database.ts";
import { type ClosedBatch, Draft, type CommitResult } from "./draft.ts";
import { sealOf } from "../read/head.ts";
import type { Keyring } from "../keys/keyring.ts";
import { MOVED, MOVED_ADVICE } from "../database/moved.ts";
import { readHead, type StoredHead } from "../read/read-head.ts";

const UNIQUE_VIOLATION = "23505";
const DEADLOCK = "40P01";
/** The batch's base is not in the database. Catching up then shows that it went back. */
const NOT_NULL_VIOLATION = "23502";

export interface CommitReport {
  entries: readonly Entry[];
  result: CommitResult;
  seconds: number;
}

interface WriterEvents {
  /** The draft was replaced. `wasOutrun` says that another writer is at work. */
  onReset: (wasOutrun: boolean) => void;
  onAdvance: () => void;
  onCommit: (report: CommitReport) => void;
}

/** The one writer loop: it commits what has been staged as one batch, and follows what other writers commit. */
export class Writer {
  /** What is on disk. Only this is ever signed or shown. */
  committed: StoredHead;
  draft: Draft;
  readonly #database: Database;
  readonly #vault: Vault;
  readonly #keyring: Keyring;
  readonly #events: WriterEvents;
  /** Commits and catch-ups take turns, so the committed head moves in one place at a time. */
  #queue: Promise<unknown> = Promise.resolve();
  #isCommitQueued = false;
  #queuedCatchUp?: Promise<void>;
  #latestCatchUp: Promise<void> = Promise.resolve();
  #isInDoubt = false;
  /** Why the database's end does not follow from `committed`, until it does again. */
  mismatch?: HoldfastError;

  constructor(vault: Vault, keyring: Keyring, head: StoredHead, events: WriterEvents) {
    this.#database = vault.database;
    this.#vault = vault;
    this.#keyring = keyring;
    this.#events = events;
    this.committed = head;
    this.draft = new Draft(head);
  }

  /** After a failed commit, nothing may be decided until the database has said where the ledger stands. */
  get isInDoubt(): boolean {
    return this.#isInDoubt;
  }

  /** Call after staging. What is staged in the same turn, or while another commit is out, shares the commit. */
  commitSoon(): void {
    if (this.#isCommitQueued) return;
    this.#isCommitQueued = true;
    process.nextTick(() =>
      this.#enqueue(async () => {
        this.#isCommitQueued = false;
        const closed = this.draft.closeBatch();
        if (closed) await this.#commit(closed);
      }),
    );
  }

  /** Resolves once `committed` covers all that any writer had acknowledged when it was called. */
  catchUp(): Promise<void> {
    if (!this.#database.othersMayHaveWritten() && !this.#isInDoubt) return this.#latestCatchUp;
    return (this.#latestCatchUp = this.#queuedCatchUp ??=
      this.#enqueue(async () => {
        this.#queuedCatchUp = undefined;
        const head = await readHead(this.#database, this.#keyring, this.committed).catch((error: unknown) => {
          this.#isInDoubt = true;
          if (isHoldfastError(error, "corrupt")) this.mismatch = error;
          // Such as a key file that is half copied. It is no fault of the request that is waiting.
          throw isHoldfastError(error, "invalid") ? new HoldfastError("unavailable", error.message) : error;
        });
        this.#isInDoubt = false;
        this.mismatch = undefined;
        if (!head) return;
        this.committed = head;
        this.#vault.forgetOldKeys();
        this.#reset("outrun");
        this.#events.onAdvance();
      }));
  }

  async idle(): Promise<void> {
    await this.draft.flushed;
    await this.#queue;
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async #commit({ batch, head, settle }: ClosedBatch): Promise<void> {
    const began = performance.now();
    let result: CommitResult = "committed";
    try {
      await batch.commit(this.#vault, { seal: sealOf(head, this.#keyring), gateKey: head.governance.gateKey });
    } catch (error) {
      result = await this.#resultAfter(error, batch, head);
    }
    if (result === "committed") this.committed = head;
    else {
      this.#isInDoubt = true;
      this.#reset(result);
    }
    settle(result);
    this.#events.onCommit({ entries: batch.entries, result, seconds: (performance.now() - began) / 1000 });
    if (result === "committed") this.#events.onAdvance();
  }

  async #resultAfter(error: unknown, batch: Batch, head: StoredHead): Promise<CommitResult> {
    const { code } = error as { code?: string };
    if (code === UNIQUE_VIOLATION || code === DEADLOCK || code === NOT_NULL_VIOLATION) return "outrun";
    if (code === MOVED) return new HoldfastError("unavailable", MOVED_ADVICE);
    if (await this.#wasCommitted(batch, head).catch(() => false)) return "committed";
    // A database's own message may quote the row that it refused.
    const cause = isHoldfastError(error) ? error.message : `The database refused the write (${code ?? "no code"}).`;
    return new HoldfastError("unavailable", `The ledger cannot record, so nothing is admitted. ${cause}`);
  }

  /** The commit may have happened with only its answer lost. Its seal covers every record, where a leaf covers one. */
  async #wasCommitted({ entries }: Batch, head: StoredHead): Promise<boolean> {
    // Another server may have written the very same bytes. That matters only to a receipt, which both would honour.
    if (entries.some(({ sealed }) => sealed.record.kind === "redemption")) return false;
    const sql = `SELECT FROM records WHERE "index" = $1 AND seal = $2`;
    return (await this.#database.query(sql, [head.last.index, sealOf(head, this.#keyring)])).length > 0;
  }

  #reset(result: Exclude<CommitResult, "committed">): void {
    this.draft.discard(result);
    this.draft = new Draft(this.committed);
    this.#events.onReset(result === "outrun");
  }
}
