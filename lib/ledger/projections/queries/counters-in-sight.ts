// The counters cover the whole ledger. For a limited viewer, the same names are counted from the bitmaps.
import { LRUCache } from "lru-cache";
import { VERDICTS } from "../../../core/records/decision.ts";
import { own } from "../../../core/records/json.ts";
import type { Ledger } from "../../ledger.ts";
import { BLOCK } from "../bitmap-index.ts";
import type { CounterRow, Period } from "../counters.ts";
import { inSight } from "../in-sight.ts";
import { readCursor } from "../tables.ts";
import { type Tally, tallySpans, tallyTagged, type Wanted } from "../tally.ts";
import { indexRangeOf } from "../time-range.ts";

/** For the counter `agent.PART:ID`, the tag that the agent's steps must also have. */
const AGENT_PARTS: Record<string, string> = {
  ...Object.fromEntries(VERDICTS.map((verdict) => [verdict, `verdict:${verdict}`])),
  enforced: "enforced:true",
  observed: "enforced:false",
  realised: "outcome:realised",
  signed: "signed",
};

/** Any other counter of steps or forks is a tag too. */
function tagsOfCounter(name: string): [string, string?] {
  const [, kind, part = "", id] = /^(agent|review)\.(\w+):(.*)$/s.exec(name) ?? [];
  if (kind === "review") return [`queue:${id}`, `review:${part}`];
  if (part === "acted") return [`caller:${id}`, "acted"];
  const tag = own(AGENT_PARTS, part);
  return tag === undefined ? [name] : [`agent:${id}`, tag];
}

/** No query counts more records than this, because the embedded database answers one at a time. */
const WINDOW = 4 * BLOCK;

/** What was counted in a window that no later record can change. A name that counted nothing holds undefined. */
type Counted = Map<string, Tally | undefined>;
const caches = new WeakMap<Ledger, LRUCache<string, Counted>>();

function cacheOf({ whole }: Ledger): LRUCache<string, Counted> {
  const cache =
    caches.get(whole) ??
    new LRUCache<string, Counted>({ maxSize: 500_000, sizeCalculation: ({ size }: Counted): number => size + 1 });
  caches.set(whole, cache);
  return cache;
}

/** The steps and forks in sight that have each name's tags. */
export async function tallyInSight(ledger: Ledger, wanted: Wanted[]): Promise<Map<string, Tally>> {
  const { next, generation } = await readCursor(ledger.database);
  const all = await inSight(ledger, { tags: [], anyOf: [["kind:step", "kind:fork"]], from: 0, to: next });
  // Of a step's tags, only its place in the review queue ever changes.
  const isLasting = wanted.every(({ tags }) => !tags[1]?.startsWith("review:"));
  const sums = new Map<string, Tally>();
  for (let from = all.from, to; from < all.to; from = to) {
    to = Math.min(all.to, from - (from % WINDOW) + WINDOW);
    const key = isLasting && to < next && `${generation} ${ledger.sight?.key} ${from} ${to}`;
    const known: Counted = new Map(key ? cacheOf(ledger).get(key) : []);
    const missing = wanted.filter(({ name }) => !known.has(name));
    const found = await tallyTagged(ledger.database, { ...all, from, to }, missing);
    for (const { name } of missing) known.set(name, found.get(name));
    // A rebuild that began meanwhile has another generation, so what it emptied is never read from here.
    if (key && missing.length > 0) cacheOf(ledger).set(key, known);
    for (const { name } of wanted) {
      const tally = known.get(name);
      if (tally) sums.set(name, { count: tally.count + (sums.get(name)?.count ?? 0), last: tally.last });
    }
  }
  return sums;
}

export async function countersInSight(
  ledger: Ledger,
  names: string[],
): Promise<Pick<CounterRow, "name" | "count" | "last_index" | "last_time">[]> {
  const wanted = [...new Set(names)].map((name) => ({ name, tags: tagsOfCounter(name) }));
  const tallies = [...(await tallyInSight(ledger, wanted))];
  const rows = await ledger.database.query<{ time: number | null }>(
    `SELECT (SELECT time FROM records WHERE "index" = last) AS time
     FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted(last, place) ORDER BY place`,
    [tallies.map(([, { last }]) => last)],
  );
  return tallies.map(([name, { count, last }], place) => ({
    ...{ name, count },
    last_index: last,
    last_time: rows[place]!.time ?? 0,
  }));
}

export async function rollupsInSight(
  ledger: Ledger,
  period: Period,
  { from, to }: { from: number; to: number },
): Promise<{ start: number; counts: Record<string, number> }[]> {
  const periods = await ledger.database.query<{ start: number; last: number; names: string[] }>(
    `SELECT start, max(last_index) AS last, json_agg(name) AS names FROM counters
     WHERE period = $1 AND start >= $2 AND start < $3 GROUP BY start ORDER BY last`,
    [period, from, to],
  );
  if (periods.length === 0) return [];
  // A period's steps lie between the last of the period before it and its own last.
  const range = await indexRangeOf(ledger, { from: Math.min(...periods.map(({ start }) => start)) });
  const spans = periods.map(({ start, last }, place) => {
    return { start, from: place === 0 ? range.from : periods[place - 1]!.last + 1, to: last + 1 };
  });
  const tags = [...new Set(periods.flatMap(({ names }) => names))];
  return tallySpans(ledger.database, await inSight(ledger, { tags: ["kind:step"], ...range }), { spans, tags });
}
