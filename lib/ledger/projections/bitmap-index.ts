// A tag, such as `verdict:block`, names a set of record indexes. The table `marks` holds one bitmap of it for each block
// of records. Any mix of filters is an AND of bitmaps, so it is counted exactly, and costs the same whatever it matches.
import type { Database } from "../database/database.ts";
import { storable } from "./text.ts";

export const BLOCK = 8192;

/** Changes to tags. Each is a toggle, which is sound because a batch is applied exactly once. */
export class BitmapChanges {
  readonly #tags = new Map<string, Map<number, Buffer>>();

  toggle(tag: string, index: number): void {
    let blocks = this.#tags.get(tag);
    if (!blocks) this.#tags.set(tag, (blocks = new Map()));
    const block = Math.floor(index / BLOCK);
    let bits = blocks.get(block);
    if (!bits) blocks.set(block, (bits = Buffer.alloc(BLOCK / 8)));
    bits[(index % BLOCK) >> 3]! ^= 0x80 >> (index % 8);
  }

  replace(index: number, { before, after }: { before: string[]; after: string[] }): void {
    const gone = new Set(before);
    for (const tag of after) if (!gone.delete(tag)) this.toggle(tag, index);
    for (const tag of gone) this.toggle(tag, index);
  }

  rows(): { mark: string; block: number; bits: string }[] {
    return [...this.#tags].flatMap(([tag, blocks]) =>
      [...blocks].map(([block, bits]) => ({ mark: tag, block, bits: `x${bits.toString("hex")}` })),
    );
  }
}

/** The records from `from` up to but not including `to` that meet every other member. */
export interface Selection {
  /** They have all of these. */
  tags: string[];
  from: number;
  to: number;
  among?: readonly number[];
  /** They have a tag of each list. An empty list selects nothing. */
  anyOf?: string[][];
  noneOf?: string[];
  except?: readonly number[];
}

/** The term of what is taken away. The terms that must all hold count from 0. */
const UNWANTED = -1;

export const IN_RANGE = `block BETWEEN ($2::bigint / ${BLOCK})::int AND ($3::bigint / ${BLOCK})::int`;

/** SQL for a block's `bits` without those outside a range of indexes. */
export function trimmed(bits: string, { from, to }: { from: string; to: string }): string {
  const head = `greatest(${from} - block::bigint * ${BLOCK}, 0)::int`;
  const tail = `greatest((block + 1::bigint) * ${BLOCK} - ${to}, 0)::int`;
  return `CASE WHEN ${head} + ${tail} = 0 THEN ${bits} ELSE ${bits} << ${head} >> ${head} >> ${tail} << ${tail} END`;
}

/** Defines `hits(block, bits)`, with the eight parameters of `parametersOf`. */
export const HITS = `
  WITH bitmaps AS (
    SELECT term, found.* FROM unnest($1::text[], $7::int[]) AS wanted(tag, term), LATERAL (
      SELECT block, bits FROM marks WHERE mark = wanted.tag AND ${IN_RANGE} OFFSET 0
    ) AS found
    UNION ALL SELECT term, block, bits::bit(${BLOCK}) FROM unnest($8::int[], $4::int[], $5::text[]) AS listed(term, block, bits)
  ), terms AS (
    SELECT term, block, bit_or(bits) AS bits FROM bitmaps GROUP BY block, term
  ), whole AS (
    SELECT block, bit_and(CASE WHEN term = ${UNWANTED} THEN ~bits ELSE bits END) AS bits
    FROM terms GROUP BY block HAVING count(*) FILTER (WHERE term <> ${UNWANTED}) = $6
  ), hits AS (
    SELECT block, ${trimmed("bits", { from: "$2", to: "$3" })} AS bits FROM whole
  )`;

export function parametersOf({ tags, from, to, among, anyOf = [], noneOf = [], except = [] }: Selection): unknown[] {
  const terms = [...tags.map((tag) => [tag]), ...anyOf];
  const wanted = [
    ...terms.flatMap((some, term) => some.map((tag) => ({ tag, term }))),
    ...noneOf.map((tag) => ({ tag, term: UNWANTED })),
  ];
  const listed = new BitmapChanges();
  for (const [term, indexes] of [[terms.length, among] as const, [UNWANTED, except] as const]) {
    for (const index of new Set(indexes)) if (index >= from && index < to) listed.toggle(String(term), index);
  }
  const rows = listed.rows();
  return [
    ...[wanted.map(({ tag }) => storable(tag)), from, to, rows.map(({ block }) => block), rows.map(({ bits }) => bits)],
    ...[terms.length + (among ? 1 : 0), wanted.map(({ term }) => term), rows.map(({ mark }) => Number(mark))],
  ];
}

export async function countTagged(database: Database, selection: Selection): Promise<number> {
  if (selection.from >= selection.to) return 0;
  const sql = `${HITS} SELECT coalesce(sum(bit_count(bits)), 0) AS count FROM hits`;
  return (await database.query<{ count: number }>(sql, parametersOf(selection)))[0]!.count;
}

/** The newest `limit` indexes of a selection, newest first, and the size of the whole selection. */
export async function findTagged(
  database: Database,
  selection: Selection,
  limit: number,
): Promise<{ indexes: number[]; count: number }> {
  if (selection.from >= selection.to) return { indexes: [], count: 0 };
  const rows = await database.query<{ block: number; bytes: Uint8Array; count: number }>(
    `${HITS}, sized AS MATERIALIZED (SELECT block, bits, bit_count(bits) AS size FROM hits),
     running AS (
       SELECT block, sum(size) OVER (ORDER BY block DESC) - size AS newer FROM (SELECT block, size FROM sized) AS sizes
       WHERE size > 0
     )
     SELECT block, substr(bit_send(bits), 5) AS bytes, (SELECT sum(size) FROM sized) AS count
     FROM sized WHERE size > 0 AND block >= (SELECT min(block) FROM running WHERE newer < $9) ORDER BY block DESC`,
    [...parametersOf(selection), limit],
  );
  const indexes: number[] = [];
  for (const { block, bytes } of rows) {
    for (let offset = BLOCK - 1; offset >= 0 && indexes.length < limit; offset--) {
      if (bytes[offset >> 3]! & (0x80 >> (offset % 8))) indexes.push(block * BLOCK + offset);
    }
  }
  return { indexes, count: rows[0]?.count ?? 0 };
}
