import { clockResets } from "../../core/governance/halts.ts";
import type { Ledger } from "../ledger.ts";

/** In milliseconds: from `from` up to but not including `to`. */
export interface TimeRange {
  from?: number;
  to?: number;
}

/**
 * The first record at or after a time, by bisection. Time decreases only where a recovery set it back, and the records
 * before that count as made no later than the time that it set.
 */
async function firstIndexFrom({ database, head }: Ledger, time: number): Promise<number> {
  const earlier = clockResets(head.governance).findLast((reset) => Date.parse(reset.time) < time);
  const [row] = await database.query<{ low: number }>(
    `WITH RECURSIVE bounds(low, high) AS (
       SELECT $3::bigint, $2::bigint
       UNION ALL
       SELECT CASE WHEN early THEN middle + 1 ELSE low END, CASE WHEN early THEN high ELSE middle END
       FROM bounds, LATERAL (SELECT (low + high) / 2 AS middle) AS split,
         LATERAL (SELECT (SELECT time < $1 FROM records WHERE "index" >= middle ORDER BY "index" LIMIT 1) AS early OFFSET 0) AS probe
       WHERE low < high
     ) SELECT max(low) AS low FROM bounds`,
    [Math.ceil(time), head.tree.size, (earlier?.index ?? -1) + 1],
  );
  return row!.low;
}

/** The indexes of the records in a range of time, cut off below `before`. `to` is not included. */
export async function indexRangeOf(
  ledger: Ledger,
  { from, to }: TimeRange,
  before = Infinity,
): Promise<{ from: number; to: number }> {
  return {
    from: from === undefined ? 0 : await firstIndexFrom(ledger, from),
    to: Math.min(before, to === undefined ? ledger.head.tree.size : await firstIndexFrom(ledger, to)),
  };
}
