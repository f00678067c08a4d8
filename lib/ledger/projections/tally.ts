// Counts from the bitmaps what the table `counters` holds for the whole ledger, so that any part can be counted.
import type { Database } from "../database/database.ts";
import { BLOCK, HITS, IN_RANGE, parametersOf, type Selection, trimmed } from "./bitmap-index.ts";
import { storable } from "./text.ts";

export interface Tally {
  count: number;
  /** The highest index that was counted. */
  last: number;
}

export interface Wanted {
  name: string;
  /** The rarer first. */
  tags: [string, string?];
}

/** Each name with the records of a selection that have its tags. A count of 0 is absent. */
export async function tallyTagged(
  database: Database,
  selection: Selection,
  wanted: Wanted[],
): Promise<Map<string, Tally>> {
  if (selection.from >= selection.to || wanted.length === 0) return new Map();
  const rows = await database.query<Tally & { place: number }>(
    `${HITS}, seen AS MATERIALIZED (SELECT block, bits FROM hits),
     wanted AS (SELECT * FROM unnest($9::text[], $10::text[]) WITH ORDINALITY AS wanted(rarer, other, place)),
     marked AS MATERIALIZED (
       SELECT mark, found.block, found.bits & seen.bits AS bits
       FROM (SELECT DISTINCT rarer FROM wanted) AS tags,
         LATERAL (SELECT * FROM marks WHERE mark = rarer AND ${IN_RANGE} OFFSET 0) AS found JOIN seen USING (block)
     ), others AS MATERIALIZED (
       SELECT found.* FROM (SELECT DISTINCT other FROM wanted) AS tags,
         LATERAL (SELECT * FROM marks WHERE mark = other AND ${IN_RANGE} OFFSET 0) AS found
     ), parts AS (
       SELECT place, block, bits FROM wanted JOIN marked ON mark = rarer WHERE other IS NULL
       UNION ALL
       SELECT place, marked.block, marked.bits & others.bits FROM wanted JOIN marked ON marked.mark = rarer
         JOIN others ON others.mark = other AND others.block = marked.block
     ), sized AS (SELECT place, block, bit_count(bits) AS size, rtrim(bit_send(bits), '\\x00') AS bytes FROM parts OFFSET 0)
     SELECT place, sum(size) AS count,
       max(block::bigint * ${BLOCK} + (length(bytes) - 4) * 8 - 1 - bit_count(((ending & -ending) - 1)::bit(8))) AS last
     FROM sized, get_byte(bytes, length(bytes) - 1) AS ending WHERE size > 0 GROUP BY place`,
    [
      ...parametersOf(selection),
      wanted.map(({ tags }) => storable(tags[0])),
      wanted.map(({ tags }) => (tags[1] === undefined ? null : storable(tags[1]))),
    ],
  );
  return new Map(rows.map(({ place, count, last }) => [wanted[place - 1]!.name, { count, last }]));
}

/** For each span of indexes, how many records of a selection have each tag. A count of 0 is absent. */
export async function tallySpans(
  database: Database,
  selection: Selection,
  { spans, tags }: { spans: { start: number; from: number; to: number }[]; tags: string[] },
): Promise<{ start: number; counts: Record<string, number> }[]> {
  if (selection.from >= selection.to) return [];
  return database.query(
    `${HITS}, cut AS MATERIALIZED (
       SELECT start, block, ${trimmed("bits", { from: "low", to: "high" })} AS bits
       FROM (SELECT *, generate_series(low / ${BLOCK}, (high - 1) / ${BLOCK})::int AS block
             FROM unnest($9::bigint[], $10::bigint[], $11::bigint[]) AS span(start, low, high)) AS spans
       JOIN hits USING (block)
     ), counted AS (
       SELECT start, mark, sum(bit_count(cut.bits & found.bits)) AS count
       FROM unnest($12::text[]) AS tag,
         LATERAL (SELECT * FROM marks WHERE mark = tag AND ${IN_RANGE} OFFSET 0) AS found JOIN cut USING (block)
       GROUP BY start, mark
     ) SELECT start, json_object_agg(mark, count) AS counts FROM counted WHERE count > 0 GROUP BY start ORDER BY start`,
    [
      ...parametersOf(selection),
      ...(["start", "from", "to"] as const).map((member) => spans.map((span) => span[member])),
      tags,
    ],
  );
}
