// A tag, such as `verdict:block`, names a set of record indexes. The table `marks` holds one bitmap of it for each block
// of records. Any mix of filters is an AND of bitmaps, so it is counted exactly, and costs the same whatever it matches.
import type { Database } from "../database/database.ts";
import { storable } from "./text.ts";

const BLOCK = 8192;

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
    for (const tag of before) if (!after.includes(tag)) this.toggle(tag, index);
    for (const tag of after) if (!before.includes(tag)) this.toggle(tag, index);
  }

  rows(): { mark: string; block: number; bits: string }[] {
    return [...this.#tags].flatMap(([tag, blocks]) =>
      [...blocks].map(([block, bits]) => ({ mark: tag, block, bits: `x${bits.toString("hex")}` })),
    );
  }
}

/** The records from `from` up to but not including `to` that have every tag, and are `among` some if that is given. */
export interface Selection {
  tags: string[];
  from: number;
  to: number;
  among?: readonly number[];
}

const HITS = `
  WITH bitmaps AS (
    SELECT found.* FROM unnest($1::text[]) AS wanted(tag), LATERAL (
      SELECT block, bits FROM marks
      WHERE mark = wanted.tag AND block BETWEEN ($2::bigint / ${BLOCK})::int AND ($3::bigint / ${BLOCK})::int OFFSET 0
    ) AS found
    UNION ALL SELECT block, bits::bit(${BLOCK}) FROM unnest($4::int[], $5::text[]) AS among(block, bits)
  ), whole AS (
    SELECT block, bit_and(bits) AS bits,
      greatest($2 - block::bigint * ${BLOCK}, 0)::int AS head, greatest((block + 1::bigint) * ${BLOCK} - $3, 0)::int AS tail
    FROM bitmaps GROUP BY block HAVING count(*) = $6
  ), hits AS (
    SELECT block, CASE WHEN head + tail = 0 THEN bits ELSE bits << head >> head >> tail << tail END AS bits FROM whole
  )`;

function parametersOf({ tags, from, to, among }: Selection): unknown[] {
  const listed = new BitmapChanges();
  for (const index of new Set(among)) if (index >= from && index < to) listed.toggle("", index);
  const rows = listed.rows();
  const sets = tags.length + (among ? 1 : 0);
  return [tags.map(storable), from, to, rows.map(({ block }) => block), rows.map(({ bits }) => bits), sets];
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
     FROM sized WHERE size > 0 AND block >= (SELECT min(block) FROM running WHERE newer < $7) ORDER BY block DESC`,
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
