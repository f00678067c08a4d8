// Searches of the records that `Store` cannot express, because they count, group or look inside the bytes.
import type { Ledger } from "../ledger.ts";
import type { RecordRow } from "./store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { OVERSIGHT_CHAIN } from "../../core/records/record.ts";

/** No query reads more records than this, because the embedded database answers one at a time. */
const WINDOW = 20_000;
const MOST_OVERSIGHT_ROWS = 200;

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

/** Every chain with a record in a range of indexes. */
export async function chainsBetween(
  { database }: Ledger,
  { from, to }: { from: number; to: number },
): Promise<Set<string>> {
  const sql = `SELECT DISTINCT chain FROM records WHERE "index" >= $1 AND "index" < $2`;
  const chains = new Set<string>();
  for (let at = from; at < to; at += WINDOW) {
    const rows = await database.query<{ chain: string }>(sql, [at, Math.min(at + WINDOW, to)]);
    for (const { chain } of rows) chains.add(chain);
  }
  return chains;
}

/** The first `limit` rows of each chain, in the ledger's order. */
export function firstRowsOf(
  { database, head }: Ledger,
  chains: string[],
  limit: number,
): Promise<(RecordRow & { chain: string })[]> {
  return database.query(
    `SELECT found.* FROM unnest($1::text[]) AS wanted(id), LATERAL (
       SELECT chain, "index", bytes FROM records WHERE chain = wanted.id AND "index" < $3 ORDER BY chain, "index" LIMIT $2
     ) AS found ORDER BY "index"`,
    [chains, limit, head.tree.size],
  );
}

/**
 * The steps of each chain that can define a labelled value, or with `everyStep` all its rows, in the ledger's order.
 * `place` counts the chains from 1. The database picks them out, so a long trajectory is not read for its goal.
 */
export async function labellingRows(
  { database }: Ledger,
  wanted: { chain: string; from: number }[],
  { to, everyStep }: { to: number; everyStep: boolean },
): Promise<(RecordRow & { place: number })[]> {
  const rows = await database.query<RecordRow & { place: number }>(
    `SELECT wanted.place, found."index", found.bytes
     FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS wanted(chain, size, place),
     LATERAL (SELECT "index", bytes FROM records
              WHERE chain = wanted.chain AND "index" >= wanted.size AND "index" < $3
                AND ($4 OR strpos(bytes, '"type":"task"') > 0 OR strpos(bytes, '"entry":{') > 0
                     OR (strpos(bytes, '"labels":[') > 0 AND strpos(bytes, '"type":"result"') > 0))
              ORDER BY chain, "index") AS found`,
    [wanted.map(({ chain }) => chain), wanted.map(({ from }) => from), to, everyStep],
  );
  return rows.sort((first, second) => first.index - second.index);
}

/** The latest reveals and dispositions of a step, newest first. */
export function oversightRowsOf({ database }: Ledger, step: number): Promise<RecordRow[]> {
  return database.query(
    `SELECT "index", bytes FROM records WHERE chain = $1 AND "index" > $2 AND strpos(bytes, $3) > 0 AND bytes ~ $4
     ORDER BY chain DESC, "index" DESC LIMIT ${MOST_OVERSIGHT_ROWS}`,
    [OVERSIGHT_CHAIN, step, String(step), `"step":${step},|"steps":\\[([0-9,]*,)?${step}[],]`],
  );
}

/** Refuses what is no step or fork. Gives their trajectories, each once. */
export async function trajectoriesOfSteps({ database }: Ledger, steps: number[]): Promise<string[]> {
  const rows = await database.query<{ chain: string | null; first: number }>(
    `SELECT chain, min(wanted) AS first FROM unnest($1::bigint[]) AS wanted
     LEFT JOIN LATERAL (SELECT chain FROM records WHERE "index" = wanted AND kind IN ('step', 'fork') LIMIT 1) AS found ON true
     GROUP BY chain`,
    [steps],
  );
  const stray = rows.find(({ chain }) => chain === null);
  if (stray) throw new HoldfastError("invalid", `Record ${stray.first} is no step or fork.`);
  return rows.map(({ chain }) => chain!);
}
