import type { Rollout } from "../../../learning/advantage.ts";
import type { Ledger } from "../../ledger.ts";
import { countTagged, findTagged, type Selection } from "../bitmap-index.ts";
import { readSummaries } from "../read-batch.ts";
import type { TrajectoryStatus } from "../status.ts";
import { indexesInSight, withinPeriod } from "../in-sight.ts";
import { termsForSides } from "../sides.ts";
import { straddlersOf, summariesInSight } from "../summaries-in-sight.ts";
import { type TrajectoryFinding, type TrajectorySummary, trajectoryTagsOf } from "../summary.ts";
import { storable } from "../text.ts";
import { indexRangeOf, type TimeRange } from "../time-range.ts";
import type { DriftMode } from "../../../core/records/policy.ts";
import { tagsOf, nextAfter, type Page, PAGE_SIZE, type Paging } from "./paging.ts";
import { type Screen, search } from "./search.ts";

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
  /** It has any group. */
  grouped?: true;
  /** The start of its id, its group, or whatever finds one of its steps. */
  q?: string;
  /** For a `q`, `project` or `group` that a person typed. */
  screen?: Screen;
}

async function firstsOfGroup({ database }: Ledger, group: string): Promise<number[]> {
  const sql = "SELECT first FROM trajectory_summaries WHERE group_name = $1";
  return (await database.query<{ first: number }>(sql, [storable(group)])).map(({ first }) => first);
}

/** Only those who see a trajectory's task know its group. */
async function membersInSight(ledger: Ledger, group: string, screen?: Screen): Promise<number[]> {
  const all = await firstsOfGroup(ledger, group);
  const masked = all.length > 0 ? await screen?.masking("group", group) : undefined;
  const among = masked === "all" ? [] : all.filter((first) => !masked?.includes(first));
  if (!ledger.sight || among.length === 0) return among;
  const selection = { tags: ["trajectory.grouped"], among, from: 0, to: ledger.head.tree.size };
  return (await findInSight(ledger, selection, among.length)).indexes;
}

async function firstsOfSearch(
  ledger: Ledger,
  text: string,
  screen?: Screen,
): Promise<{ firsts: number[]; isCapped: boolean }> {
  const { indexes, floor } = await search(ledger, text, ledger.head.tree.size, screen);
  // Trajectories out of sight must not use up the limit.
  const most = ledger.sight ? null : MOST_BY_PREFIX;
  const named = await ledger.database.query<{ first: number }>(
    "SELECT first FROM trajectory_summaries WHERE id >= $1 AND id < $1 || '~' ORDER BY id LIMIT $2",
    [storable(text), most],
  );
  const holding = await ledger.database.query<{ first: number }>(
    `SELECT (SELECT first FROM trajectory_summaries WHERE id = chain) AS first
     FROM (SELECT DISTINCT (SELECT chain FROM records WHERE "index" = hit) AS chain FROM unnest($1::bigint[]) AS hit) AS chains`,
    [await indexesInSight(ledger, indexes)],
  );
  const firsts = [...named, ...holding]
    .flatMap(({ first }) => first ?? [])
    .concat(await membersInSight(ledger, text, screen));
  return { firsts, isCapped: floor > 0 || named.length === most };
}

async function selectionOf(
  ledger: Ledger,
  { from, to, group, q, grouped, screen, ...fields }: TrajectoryFilter,
  before?: number,
): Promise<Selection & { isCapped?: boolean }> {
  const found = q?.trim() ? await firstsOfSearch(ledger, q.trim(), screen) : undefined;
  const members = group === undefined ? undefined : new Set(await membersInSight(ledger, group, screen));
  const among = found ? found.firsts.filter((first) => members?.has(first) ?? true) : members && [...members];
  const tags = [grouped ? "trajectory.grouped" : "trajectory", ...tagsOf(fields, "trajectory.")];
  const masked = fields.project === undefined ? undefined : await screen?.masking("project", fields.project);
  const screened = masked === "all" ? { among: [] } : { among, except: masked };
  return { tags, ...screened, isCapped: found?.isCapped, ...(await indexRangeOf(ledger, { from, to }, before)) };
}

/** As `findTagged`, where a trajectory has only the tags that its steps in sight give it. */
async function findInSight(
  ledger: Ledger,
  selection: Selection,
  limit: number,
): Promise<{ indexes: number[]; count: number }> {
  const { tags, from, to, except = [] } = selection;
  const agents = ledger.sight?.agents;
  const { firsts, seen } = await straddlersOf(ledger);
  const sides = agents && termsForSides(tags, [...agents]);
  const inside = await withinPeriod(ledger, { ...selection, ...sides, except: [...firsts, ...except] });
  const found = await (limit > 0
    ? findTagged(ledger.database, inside, limit)
    : countTagged(ledger.database, inside).then((count) => ({ indexes: [], count })));
  if (seen.length === 0) return found;
  const among = selection.among && new Set(selection.among);
  const across = seen
    .filter(({ first }) => first >= from && first < to && (among?.has(first) ?? true) && !except.includes(first))
    .filter((summary) => tags.every((tag) => trajectoryTagsOf(summary).includes(tag)))
    .map(({ first }) => first);
  return {
    indexes: [...found.indexes, ...across].sort((a, b) => b - a).slice(0, limit),
    count: found.count + across.length,
  };
}

/** Summaries, the latest to start first. */
export async function findTrajectories(
  ledger: Ledger,
  filter: TrajectoryFilter,
  { before, limit = PAGE_SIZE }: Paging = {},
): Promise<Page<TrajectorySummary>> {
  const selection = await selectionOf(ledger, filter, before);
  const found = await findInSight(ledger, selection, limit);
  const stored = (await readSummaries(ledger.database, "first", found.indexes)).sort((a, b) => b.first - a.first);
  const rows = await summariesInSight(ledger, stored);
  return { rows, count: found.count, isCapped: selection.isCapped, next: nextAfter(found) };
}

export async function countTrajectories(ledger: Ledger, filter: TrajectoryFilter): Promise<number> {
  return (await findInSight(ledger, await selectionOf(ledger, filter), 0)).count;
}

/** As `chainsInSight`, for thousands at once. */
export async function trajectoriesInSight(ledger: Ledger, ids: string[]): Promise<Set<string>> {
  const seen = await summariesInSight(ledger, await readSummaries(ledger.database, "id", ids));
  return new Set(seen.map(({ id }) => id));
}

/** The id of the one that started first. */
export async function firstTrajectory(ledger: Ledger): Promise<string | undefined> {
  const { size } = ledger.head.tree;
  const sql = "SELECT id FROM trajectory_summaries WHERE first >= $1 ORDER BY first LIMIT 1";
  const first = ledger.sight && (await findInSight(ledger, { tags: ["trajectory"], from: 0, to: size }, size));
  const from = first ? (first.indexes.at(-1) ?? Number.MAX_SAFE_INTEGER) : 0;
  return (await ledger.database.query<{ id: string }>(sql, [from]))[0]?.id;
}

/** What `rolloutOf` gives for the trajectory's steps, without reading them. */
export function rolloutOfSummary({ id, group, steps, failing, utility }: TrajectorySummary): Rollout {
  const passing = (failed: number): number => (steps === 0 ? 1 : (steps - failed) / steps);
  const { fresh, scope, flow, audit } = failing;
  const margins = { fresh: passing(fresh), scope: passing(scope), flow: passing(flow), audit: passing(audit) };
  return { trajectory: id, group, margins, utility };
}

/**
 * The newest `count`, alternating with as many from all over the ledger, so that a sample cut short has both. It is
 * not narrowed to a viewer's sight.
 */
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
