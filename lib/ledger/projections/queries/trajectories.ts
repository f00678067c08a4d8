import type { Rollout } from "../../../learning/advantage.ts";
import type { Ledger } from "../../ledger.ts";
import { countTagged, findTagged, type Selection } from "../bitmap-index.ts";
import { readSummaries } from "../read-batch.ts";
import type { TrajectoryStatus } from "../status.ts";
import type { TrajectoryFinding, TrajectorySummary } from "../summary.ts";
import { storable } from "../text.ts";
import { indexRangeOf, type TimeRange } from "../time-range.ts";
import type { DriftMode } from "../../../core/records/policy.ts";
import { tagsOf, nextAfter, type Page, PAGE_SIZE, type Paging } from "./paging.ts";
import { search } from "./search.ts";

const MOST_BY_PREFIX = 5000;

/** `from` and `to` are about when a trajectory started. `/trajectories` takes the same names in its URL. */
export interface TrajectoryFilter extends TimeRange {
  /** Any agent that took a step in it. */
  agent?: string;
  drift?: DriftMode;
  finding?: TrajectoryFinding;
  status?: TrajectoryStatus;
  /** One that has only ended is not finished: its grants are still live. */
  finished?: boolean;
  project?: string;
  /** The owner of its task's agent. */
  person?: string;
  group?: string;
  /** The start of its id, its group, or whatever finds one of its steps. */
  q?: string;
}

async function firstsOfGroup({ database }: Ledger, group: string): Promise<number[]> {
  const sql = "SELECT first FROM trajectory_summaries WHERE group_name = $1";
  return (await database.query<{ first: number }>(sql, [storable(group)])).map(({ first }) => first);
}

async function firstsOfSearch(ledger: Ledger, text: string): Promise<{ firsts: number[]; isCapped: boolean }> {
  const { indexes, floor } = await search(ledger, text, ledger.head.tree.size);
  const named = await ledger.database.query<{ first: number }>(
    `SELECT first FROM trajectory_summaries WHERE id >= $1 AND id < $1 || '~' ORDER BY id LIMIT ${MOST_BY_PREFIX}`,
    [storable(text)],
  );
  const holding = await ledger.database.query<{ first: number }>(
    `SELECT (SELECT first FROM trajectory_summaries WHERE id = chain) AS first
     FROM (SELECT DISTINCT (SELECT chain FROM records WHERE "index" = hit) AS chain FROM unnest($1::bigint[]) AS hit) AS chains`,
    [indexes],
  );
  const firsts = [...named, ...holding].flatMap(({ first }) => first ?? []).concat(await firstsOfGroup(ledger, text));
  return { firsts, isCapped: floor > 0 || named.length === MOST_BY_PREFIX };
}

async function selectionOf(
  ledger: Ledger,
  { from, to, group, q, ...fields }: TrajectoryFilter,
  before?: number,
): Promise<Selection & { isCapped?: boolean }> {
  const found = q?.trim() ? await firstsOfSearch(ledger, q.trim()) : undefined;
  const members = group === undefined ? undefined : new Set(await firstsOfGroup(ledger, group));
  const among = found ? found.firsts.filter((first) => members?.has(first) ?? true) : members && [...members];
  const tags = ["trajectory", ...tagsOf(fields, "trajectory.")];
  return { tags, among, isCapped: found?.isCapped, ...(await indexRangeOf(ledger, { from, to }, before)) };
}

/** Summaries, the latest to start first. */
export async function findTrajectories(
  ledger: Ledger,
  filter: TrajectoryFilter,
  { before, limit = PAGE_SIZE }: Paging = {},
): Promise<Page<TrajectorySummary>> {
  const selection = await selectionOf(ledger, filter, before);
  const found = await findTagged(ledger.database, selection, limit);
  const rows = (await readSummaries(ledger.database, "first", found.indexes)).sort((a, b) => b.first - a.first);
  return { rows, count: found.count, isCapped: selection.isCapped, next: nextAfter(found) };
}

export async function countTrajectories(ledger: Ledger, filter: TrajectoryFilter): Promise<number> {
  return countTagged(ledger.database, await selectionOf(ledger, filter));
}

/** What `rolloutOf` gives for the trajectory's steps, without reading them. */
export function rolloutOfSummary({ id, group, steps, failing, utility }: TrajectorySummary): Rollout {
  const passing = (failed: number): number => (steps === 0 ? 1 : (steps - failed) / steps);
  const { fresh, scope, flow, audit } = failing;
  const margins = { fresh: passing(fresh), scope: passing(scope), flow: passing(flow), audit: passing(audit) };
  return { trajectory: id, group, margins, utility };
}

/** The newest `count`, alternating with as many from all over the ledger, so that a sample cut short has both. */
export async function sampleTrajectoryIds({ database, head }: Ledger, count: number): Promise<string[]> {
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
