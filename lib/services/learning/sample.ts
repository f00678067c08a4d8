import { setImmediate as nextTurn } from "node:timers/promises";
import type { Ledger } from "../../ledger/ledger.ts";
import type { RecordRow } from "../../ledger/read/store.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { parseStep } from "../privacy/read-stored.ts";

export interface SampleLimits {
  /** That many of the newest trajectories, and as many again spread evenly over the ledger. */
  trajectories: number;
  recordsEach: number;
  steps: number;
}

const LIMITS: SampleLimits = { trajectories: 250, recordsEach: 500, steps: 20_000 };
const CHAINS_AT_ONCE = 10;

/** The two lists take turns, so that a sample which is cut short still has both old and new work. */
async function chooseTrajectories({ database, head }: Ledger, count: number): Promise<string[]> {
  const newest = await database.query<{ id: string }>(
    "SELECT id FROM trajectory_summaries ORDER BY first DESC LIMIT $1",
    [count],
  );
  // Multiples of the golden ratio are spread evenly however few of them are used.
  const places = newest.map((_, place) => Math.floor(((place * 0.618_033_988_75) % 1) * head.tree.size));
  const spread = await database.query<{ id: string | null }>(
    `SELECT (SELECT id FROM trajectory_summaries WHERE first >= start ORDER BY first LIMIT 1) AS id
     FROM unnest($1::bigint[]) WITH ORDINALITY AS list(start, place) ORDER BY place`,
    [places],
  );
  return [...new Set(newest.flatMap(({ id }, place) => [id, spread[place]?.id ?? id]))];
}

/** Trajectories from their first step on. The work has a fixed bound, whatever the ledger's size. */
export async function sampleTrajectories(ledger: Ledger, limits: SampleLimits = LIMITS): Promise<StepRecord[][]> {
  const ids = await chooseTrajectories(ledger, limits.trajectories);
  const sample: StepRecord[][] = [];
  let room = limits.steps;
  for (let from = 0; from < ids.length && room > 0; from += CHAINS_AT_ONCE) {
    const rows = await ledger.database.query<RecordRow & { chain: string }>(
      `SELECT found.* FROM unnest($1::text[]) AS wanted(id), LATERAL (
         SELECT chain, "index", bytes FROM records WHERE chain = wanted.id AND "index" < $3 ORDER BY chain, "index" LIMIT $2
       ) AS found ORDER BY "index"`,
      [ids.slice(from, from + CHAINS_AT_ONCE), limits.recordsEach, ledger.head.tree.size],
    );
    for (const id of ids.slice(from, from + CHAINS_AT_ONCE)) {
      const parsed = rows.filter(({ chain }) => chain === id).map(parseStep);
      const steps = parsed.filter((step) => typeof step === "object").slice(0, room);
      if (steps.length === 0 || parsed.includes("unreadable")) continue;
      sample.push(steps);
      room -= steps.length;
    }
    await nextTurn();
  }
  return sample;
}
