import { randomHex } from "../../core/crypto/hash.ts";
import type { Database } from "../database/database.ts";

/** Raise this when records project differently. Projections of an older format are then made again. */
export const FORMAT = 4;

/** Each table, and what a batch's row does to a stored one with the same key. */
const MERGES = {
  marks: "ON CONFLICT (mark, block) DO UPDATE SET bits = stored.bits # excluded.bits",
  search_keys: "",
  counters: `ON CONFLICT (period, start, name) DO UPDATE
    SET count = stored.count + excluded.count, last_index = excluded.last_index, last_time = excluded.last_time`,
  trajectory_summaries: "ON CONFLICT (id) DO UPDATE SET group_name = excluded.group_name, summary = excluded.summary",
  exception_motions: `ON CONFLICT ("index") DO UPDATE
    SET outcome = excluded.outcome, root = excluded.root, ends = excluded.ends, has_expiry = excluded.has_expiry`,
  kept_trajectories: `ON CONFLICT (id) DO UPDATE
    SET "index" = CASE WHEN excluded."index" < 0 THEN stored."index" ELSE excluded."index" END,
    time = CASE WHEN excluded."index" < 0 THEN stored.time ELSE excluded.time END,
    keys = CASE WHEN stored.keys @> excluded.keys THEN stored.keys ELSE ARRAY(SELECT DISTINCT unnest(stored.keys || excluded.keys)) END
    WHERE stored."index" IS NOT NULL`,
  review_items: `ON CONFLICT ("index") DO UPDATE SET state = excluded.state, awaits = excluded.awaits`,
  review_groups: "ON CONFLICT (id) DO UPDATE SET open = stored.open + excluded.open",
  dispositions: "",
  oversight_callers: "",
};
const TABLES = Object.keys(MERGES) as (keyof typeof MERGES)[];
export const PROJECTION_TABLES: readonly string[] = ["projection_cursor", ...TABLES];
export type TableRows = Record<keyof typeof MERGES, object[]>;

export interface Cursor {
  format: number;
  generation: string;
  next: number;
}

const WRITE = `
  WITH moved AS (UPDATE projection_cursor SET next = $3 WHERE generation = $1 AND next = $2 RETURNING 1),
  ${TABLES.map(
    (table, position) => `into_${table} AS (
      INSERT INTO ${table} AS stored SELECT * FROM json_populate_recordset(NULL::${table}, $${position + 4}::json)
      WHERE EXISTS (SELECT FROM moved) ${MERGES[table]})`,
  ).join(",")}
  SELECT FROM moved`;

/**
 * One statement, so a crash leaves all of a batch or none. It does nothing if another process has moved the cursor
 * or begun a rebuild since `cursor` was read, which are the only ways for the rows that the batch read to change.
 */
export async function writeBatch(database: Database, cursor: Cursor, next: number, rows: TableRows): Promise<void> {
  await database.query(WRITE, [
    cursor.generation,
    cursor.next,
    next,
    ...TABLES.map((name) => JSON.stringify(rows[name])),
  ]);
}

/** Empties every projection at once. The cursor's table comes first, as in a batch, so the two cannot deadlock. */
export async function dropProjections(database: Database): Promise<void> {
  await database.query(`DO $$ BEGIN
    TRUNCATE projection_cursor, ${TABLES.join(", ")};
    INSERT INTO projection_cursor VALUES (1, ${FORMAT}, '${randomHex(8)}', 0);
  END $$`);
}

export async function readCursor(database: Database): Promise<Cursor> {
  for (;;) {
    const [cursor] = await database.query<Cursor>("SELECT format, generation, next FROM projection_cursor");
    if (cursor && cursor.format >= FORMAT) return cursor;
    await dropProjections(database);
  }
}
