import { signCheckpoint } from "../core/crypto/checkpoint.ts";
import type { Signer } from "../core/crypto/signature.ts";
import type { Governance } from "../core/governance/state.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { isPresent } from "../core/records/people.ts";
import { Attempt, type AttemptContext } from "./write/attempt.ts";
import { Vault } from "./content/vault.ts";
import type { Database } from "./database/database.ts";
import { Damage } from "./integrity/damage.ts";
import { type Halt, haltedBy, haltsAt } from "./integrity/halts.ts";
import { HeadKeeper } from "./integrity/head-keeper.ts";
import { KnownHead } from "./integrity/known-head.ts";
import { type Head, originOf } from "./read/head.ts";
import type { Keyring } from "./keys/keyring.ts";
import { Locks } from "./write/locks.ts";
import type { StoredHead } from "./read/read-head.ts";
import { MemoryLookups } from "./cache/memory-lookups.ts";
import type { Clocks } from "./write/stage.ts";
import { Store } from "./read/store.ts";
import type { Sight } from "./sight/sight.ts";
import { SubjectClaims } from "./write/subject-claims.ts";
import { WriterLease } from "./write/writer-lease.ts";
import { TrajectoryCache } from "./cache/trajectory-cache.ts";
import { type CommitReport, Writer } from "./write/writer.ts";
import { ErasureKeeper } from "./erasures/keeper.ts";
import { forgetFolds } from "./read/fold-chain.ts";

const MOST_ATTEMPTS = 12;
const STARVED_FROM_ATTEMPT = 3;
/** A probe cannot show a full disk, so a real failure counts for this long, unless a later write works. */
const FAILURE_COUNTS_MS = 5000;

type Outcome<Result> = { result: Result } | { refusal: HoldfastError };

export type LedgerOptions = Partial<Clocks>;

export class Ledger {
  readonly database: Database;
  readonly keyring: Keyring;
  readonly vault: Vault;
  readonly store: Store;
  readonly damage: Damage;
  readonly known: KnownHead;
  readonly erasures: ErasureKeeper;
  /** Only what `seenBy` gives to a limited person has one. */
  declare readonly sight?: Sight;
  readonly #keeper: HeadKeeper;
  #failure?: { error: Error; at: number };
  #probe?: Promise<void>;
  readonly #context: AttemptContext;
  readonly #lease: WriterLease;
  readonly #listeners = new Set<() => void>();
  readonly #commitListeners = new Set<(report: CommitReport) => void>();

  constructor(database: Database, keyring: Keyring, head: StoredHead, options: LedgerOptions = {}) {
    const { clock = Date.now, gateClock } = options;
    this.database = database;
    this.keyring = keyring;
    this.vault = new Vault(database, keyring);
    this.store = new Store(database, this.vault);
    this.damage = new Damage(database);
    this.known = new KnownHead(keyring.dataDir, head.governance.ledger);
    this.#keeper = new HeadKeeper(this.known, (at) => this.checkpointOf(at));
    const trajectories = new TrajectoryCache(this.store, this.damage, () => this.head);
    const writer = new Writer(this.vault, keyring, head, {
      onAdvance: (): void => this.#listeners.forEach((listener) => listener()),
      onCommit: (report): void => {
        if (report.result !== "outrun") this.#noteOutcome(report.result === "committed" ? undefined : report.result);
        this.#commitListeners.forEach((listener) => listener(report));
      },
      onReset: (wasOutrun): void => {
        trajectories.reset();
        if (wasOutrun) this.#lease.noteOtherWriter();
      },
    });
    this.#lease = new WriterLease(database, () => writer.catchUp());
    this.#context = {
      writer,
      trajectories,
      clock,
      gateClock,
      store: this.store,
      locks: new Locks(),
      memory: new MemoryLookups(),
      subjects: new SubjectClaims(database, () => this.subjectSecret()),
      damage: this.damage,
      haltsAt: (at): Halt[] => {
        const problem = writer.mismatch?.message ?? this.damage.unopenable;
        return problem === undefined ? haltsAt(at, clock()) : [{ cause: "damage", problem }];
      },
    };
    this.erasures = new ErasureKeeper(this);
    this.erasures.onErasure((erased) => {
      trajectories.forget(erased);
      forgetFolds(this.store, erased);
    });
  }

  /** The ledger with no limit on sight: for masking, deciding and shared caches. Show nothing from it unchecked. */
  get whole(): Ledger {
    return this;
  }

  /** What this process knows to be on disk. Another may have written since: see `currentHead`. */
  get head(): Head {
    return this.#context.writer.committed;
  }

  /** By this process's clock, and never before the ledger's own time. */
  get now(): number {
    return Math.max(this.#context.clock(), this.head.time);
  }

  /** Why no step is admitted, as far as this process knows. */
  get halts(): Halt[] {
    return this.#context.haltsAt(this.head);
  }

  async currentHalts(): Promise<Halt[]> {
    await this.lastSoundHead();
    return this.halts;
  }

  /** The database does not end as this process last saw it, so what is in memory cannot be built on. */
  get hasDiverged(): boolean {
    return this.#context.writer.mismatch !== undefined;
  }

  /** Saves `head` in the data folder, so that a rollback of the database is noticed. It throws if it cannot. */
  keepHead(options: { isDurable: boolean }): void {
    try {
      this.#keeper.keep(this.head, options);
    } catch (error) {
      this.#noteOutcome(error as Error);
      throw error;
    }
  }

  get recentFailure(): Error | undefined {
    return this.#failure && performance.now() - this.#failure.at < FAILURE_COUNTS_MS ? this.#failure.error : undefined;
  }

  /** Tries a write that changes nothing, so that it knows even while no agent is sending. */
  async assertCanRecord(): Promise<void> {
    await (this.#probe ??= this.database.assertWritable().finally(() => (this.#probe = undefined)));
    const failure = this.recentFailure;
    if (failure) throw failure;
    this.keepHead({ isDurable: false });
  }

  /** Covers everything that any server has acknowledged. */
  async currentHead(): Promise<Head> {
    await this.#context.writer.catchUp();
    return this.head;
  }

  /** For sign-in and the dashboard's frame. If the ledger's end was altered, people must still get in to be told so. */
  async lastSoundHead(): Promise<Head> {
    return this.currentHead().catch((error: unknown) => {
      if (!isHoldfastError(error, "corrupt")) throw error;
      return this.head;
    });
  }

  /** The policy version since which a person has been listed without a break. An end date that came is a break too. */
  listedSince(person: string): number {
    const { history } = this.head.governance;
    const lastAbsent = history.findLast(({ policy, version }) => {
      const next = history[version];
      return !isPresent(policy, person, next ? Date.parse(next.time) : -Infinity);
    });
    return (lastAbsent?.version ?? 0) + 1;
  }

  signer({ gateKey }: Governance): Signer {
    return this.keyring.signer(gateKey);
  }

  /** Keys the hashes of subjects. */
  subjectSecret(): Promise<Uint8Array> {
    return this.vault.lastingSecret("subjects");
  }

  /** The key in force, and each earlier one that is still held. */
  signersOf(governance: Governance): Signer[] {
    const earlier = new Set(
      governance.history.map(({ gateKey }) => gateKey).filter((key) => key !== governance.gateKey),
    );
    return [this.signer(governance), ...[...earlier].flatMap((key) => this.keyring.find(key) ?? [])];
  }

  checkpointOf({ tree, governance }: Head): string {
    const checkpoint = { origin: originOf(governance), size: tree.size, root: tree.root() };
    return signCheckpoint(checkpoint, this.signersOf(governance));
  }

  /** Calls `listener`, which must not throw, whenever `head` moves. Returns a function that unsubscribes. */
  onAdvance(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Calls `listener`, which must not throw, after each of this process's own commits. */
  onCommit(listener: (report: CommitReport) => void): () => void {
    this.#commitListeners.add(listener);
    return () => this.#commitListeners.delete(listener);
  }

  /**
   * Runs `work` against the ledger's latest state, and settles only when all that it staged or saw is on disk.
   * If another writer gets there first, `work` runs again, so it must change nothing outside its attempt.
   */
  async transact<Result>(work: (attempt: Attempt) => Promise<Result> | Result): Promise<Result> {
    for (let count = 1; count <= MOST_ATTEMPTS; count++) {
      const run = (): Promise<Outcome<Result> | undefined> => this.#attempt(work);
      let outcome: Outcome<Result> | undefined;
      try {
        outcome = await (this.#lease.isContended ? this.#lease.inTurn(run, count >= STARVED_FROM_ATTEMPT) : run());
      } catch (error) {
        throw this.hasDiverged && isHoldfastError(error, "corrupt") ? haltedBy(this.halts[0]!) : error;
      }
      if (outcome && "refusal" in outcome) throw outcome.refusal;
      if (outcome) return outcome.result;
    }
    throw new HoldfastError("busy", "The ledger kept changing while this was being decided. Send it again.");
  }

  /** Waits for what is staged, then closes the database. */
  async close(): Promise<void> {
    await this.#context.writer.idle();
    await this.database.close();
  }

  #noteOutcome(error: Error | undefined): void {
    this.#failure = error === undefined ? undefined : { error, at: performance.now() };
  }

  async #attempt<Result>(work: (attempt: Attempt) => Promise<Result> | Result): Promise<Outcome<Result> | undefined> {
    const { writer } = this.#context;
    if (writer.isInDoubt) await writer.catchUp();
    const attempt = new Attempt(this.#context);
    let outcome: Outcome<Result> | undefined;
    try {
      try {
        outcome = { result: await work(attempt) };
      } catch (error) {
        if (isHoldfastError(error)) outcome = { refusal: error };
        else if ((error as Error | undefined)?.name !== "RetryTransaction") throw error;
      } finally {
        attempt.unlock();
      }
      const commit = await (attempt.staged ?? attempt.draft.flushed);
      if (commit instanceof Error) throw commit;
      if (attempt.staged) {
        if (commit !== "committed") return undefined;
        if (attempt.hasErased) await this.erasures.follow();
        if (attempt.wrote !== "oversight") this.keepHead({ isDurable: attempt.wrote === "decision" });
        return outcome;
      }
      // Only a commit proves that the state was the latest, so an answer that wrote nothing must check.
      await writer.catchUp();
      return attempt.draft.discardedWith ? undefined : outcome;
    } finally {
      void (attempt.staged ?? attempt.draft.flushed).then(() => attempt.release());
    }
  }
}
