// How far the clock is known to have run without a jump. A running server moves that time along, unless the clock has
// left it more than a week behind. Then only an authority's confirmation does, so no restart or step ends the doubt.
import { trueTimeOf } from "../../core/governance/retention.ts";
import type { Ledger } from "../ledger.ts";
import { DATE_KEY } from "../read/erasures.ts";

const LONGEST_STRIDE_MS = 7 * 86_400_000;

export function hasJumped(trusted: number, now: number): boolean {
  return now - trusted > LONGEST_STRIDE_MS;
}

/** The time up to which a trajectory's age counts. */
export function believedTime(trusted: number, now: number): number {
  return hasJumped(trusted, now) ? trusted : now;
}

/** Until a server has run on the ledger, it is the last record's time. */
export async function readTrustedTime({ database, head }: Ledger): Promise<number> {
  const [found] = await database.query<{ noted: number | null; index: number | null; time: number | null }>(
    `SELECT (SELECT time FROM trusted_time) AS noted, confirmed.* FROM (SELECT) AS one LEFT JOIN
       (SELECT "index", time FROM records WHERE key = $1 ORDER BY key DESC, "index" DESC LIMIT 1) AS confirmed ON true`,
    [DATE_KEY],
  );
  const { noted, index, time } = found!;
  const confirmed = index === null || time === null ? 0 : trueTimeOf(head.governance, { index, time });
  return Math.max(noted ?? head.time, confirmed);
}

/** Moves the trusted time to now, and says false if the clock has jumped. `first` is for a ledger that has none yet. */
export async function followClock(ledger: Ledger, first: number): Promise<boolean> {
  const { database, now } = ledger;
  await database.query("INSERT INTO trusted_time VALUES (1, $1) ON CONFLICT DO NOTHING", [first]);
  if (hasJumped(await readTrustedTime(ledger), now)) return false;
  await database.query("UPDATE trusted_time SET time = $1", [now]);
  return true;
}
