import type { Sealed } from "../../core/transitions/seal.ts";
import type { Ledger } from "../ledger.ts";
import { type RecordRow, unseal } from "./store.ts";

/** No query reads more records than this, because the embedded database answers one at a time. */
const WINDOW = 20_000;

const windowCounts = new WeakMap<Ledger, Map<number, number>>();

/** The steps among the first `size` records. A full window never changes, so it is counted once. */
export async function countSteps(ledger: Ledger, size: number): Promise<number> {
  const counts = windowCounts.get(ledger) ?? new Map<number, number>();
  windowCounts.set(ledger, counts);
  const sql = `SELECT count(*)::int AS steps FROM records WHERE "index" >= $1 AND "index" < $2 AND kind = 'step'`;
  const count = async (from: number, to: number): Promise<number> =>
    (await ledger.database.query<{ steps: number }>(sql, [from, to]))[0]!.steps;
  let total = 0;
  for (let from = 0; from < size; from += WINDOW) {
    if (from + WINDOW > size) return total + (await count(from, size));
    if (!counts.has(from)) counts.set(from, await count(from, from + WINDOW));
    total += counts.get(from)!;
  }
  return total;
}

/** Each trajectory once: those in `first`, then the most recently active. */
export async function* recentTrajectories(ledger: Ledger, size: number, first: string[]): AsyncGenerator<string> {
  const seen = new Set(first);
  yield* [...seen];
  const sql = `SELECT chain FROM records WHERE "index" >= $1 AND "index" < $2 AND kind = 'step'
               GROUP BY chain ORDER BY max("index") DESC`;
  for (let to = size; to > 0; to -= WINDOW) {
    for (const { chain } of await ledger.database.query<{ chain: string }>(sql, [to - WINDOW, to])) {
      if (seen.has(chain)) continue;
      seen.add(chain);
      yield chain;
    }
  }
}

/** A chain's first records. */
export async function chainUpTo(
  ledger: Ledger,
  chain: string,
  { size, limit }: { size: number; limit: number },
): Promise<Sealed[]> {
  const sql = `SELECT "index", bytes FROM records WHERE chain = $1 AND "index" < $2 ORDER BY chain, "index" LIMIT $3`;
  return (await ledger.database.query<RecordRow>(sql, [chain, size, limit])).map(unseal);
}
