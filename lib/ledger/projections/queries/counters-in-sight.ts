// The counters cover the whole ledger. For a limited viewer, the same names are counted from the bitmaps.
import { VERDICTS } from "../../../core/records/decision.ts";
import { own } from "../../../core/records/json.ts";
import type { Ledger } from "../../ledger.ts";
import type { CounterRow, Period } from "../counters.ts";
import { inSight } from "../in-sight.ts";
import { type Tally, tallySpans, tallyTagged } from "../tally.ts";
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

/** The steps and forks in sight that have each name's tags. */
export async function tallyInSight(
  ledger: Ledger,
  wanted: Parameters<typeof tallyTagged>[2],
): Promise<Map<string, Tally>> {
  const all = { tags: [], anyOf: [["kind:step", "kind:fork"]], from: 0, to: ledger.head.tree.size };
  return tallyTagged(ledger.database, await inSight(ledger, all), wanted);
}

export async function countersInSight(
  ledger: Ledger,
  names: string[],
): Promise<Pick<CounterRow, "name" | "count" | "last_index" | "last_time">[]> {
  const wanted = names.map((name) => ({ name, tags: tagsOfCounter(name) }));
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
