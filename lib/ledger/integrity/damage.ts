import type { HoldfastError } from "../../core/records/errors.ts";
import type { Database } from "../database/database.ts";
import { corrupt } from "../read/store.ts";

/** Rows are counted this many at a time, so that no count holds up a commit on the embedded database. */
const BLOCK = 4096;

/** Something stored that is not what the gate wrote. `problem` completes "Record N …" and quotes nothing. */
export interface Fault {
  index: number;
  problem: string;
}

/** What is known to be wrong with the stored rows, so that nothing is decided on them. */
export class Damage {
  /** Why the ledger could not be opened again, which halts the gate. */
  unopenable?: string;
  /** By the chain or memory key that they concern. */
  #altered: ReadonlyMap<string, Fault> = new Map();
  /** The first indexes of the blocks that were found whole. */
  readonly #wholeBlocks = new Set<number>();
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Takes all that background verification now finds wrong. */
  report(altered: ReadonlyMap<string, Fault>, lowestFault: number | undefined): void {
    this.#altered = altered;
    for (const from of this.#wholeBlocks) if (from + BLOCK > (lowestFault ?? Infinity)) this.#wholeBlocks.delete(from);
  }

  get altered(): ReadonlyMap<string, Fault> {
    return this.#altered;
  }

  assertUnaltered(chainOrKey: string): void {
    const fault = this.#altered.get(chainOrKey);
    if (fault) throw corrupt(fault.index, fault.problem);
  }

  /**
   * The last index between `after` and `size` that has no row. A chain's links show a row that is gone from its midst,
   * but nothing shows whose a missing row was. So a chain that ends before one may have lost its end.
   */
  async lastMissing(after: number, size: number): Promise<number | undefined> {
    for (let to = size, from: number; to > after + 1; to = from) {
      from = Math.max(after + 1, Math.floor((to - 1) / BLOCK) * BLOCK);
      const isBlock = to - from === BLOCK;
      if (isBlock && this.#wholeBlocks.has(from)) continue;
      const [found] = await this.#database.query<{ count: number }>(COUNT_SQL, [from, to]);
      if (found!.count < to - from) {
        const [last] = await this.#database.query<{ index: number | null }>(MISSING_SQL, [from, to]);
        return last!.index ?? to - 1;
      }
      if (isBlock) this.#wholeBlocks.add(from);
    }
    return undefined;
  }
}

const COUNT_SQL = `SELECT count(*) AS count FROM records WHERE "index" >= $1 AND "index" < $2`;
const MISSING_SQL = `SELECT max(wanted) AS "index" FROM generate_series($1::bigint, $2::bigint - 1) AS wanted
  WHERE wanted NOT IN (SELECT "index" FROM records WHERE "index" >= $1 AND "index" < $2)`;

/** `what` is what the row may have been, such as "this trajectory's last". */
export function mayHaveBeen(index: number, what: string): HoldfastError {
  return corrupt(index, `is missing, and may have been ${what}`);
}

export interface LedgerHealth {
  /** `checking` until the first walk has ended, or found something. */
  status: "checking" | "sound" | "altered";
  /** The lowest indexes first. A fault stays until a later walk finds the row restored. */
  faults: Fault[];
  /** How far the walk under way has come, of how many records. */
  progress: { checked: number; size: number };
  /** The last walk that reached the end. */
  lastWalk?: { size: number; finishedAt: string; milliseconds: number };
  walks: number;
}

// The job and the pages have their own copies of this module.
const SLOT = Symbol.for("holdfast.ledgerHealth");
const shared = globalThis as { [SLOT]?: LedgerHealth };

/** What this server's background verification has found so far. */
export function ledgerHealth(): LedgerHealth {
  return shared[SLOT] ?? { status: "checking", faults: [], progress: { checked: 0, size: 0 }, walks: 0 };
}

export function setLedgerHealth(health: LedgerHealth | undefined): void {
  shared[SLOT] = health;
}
