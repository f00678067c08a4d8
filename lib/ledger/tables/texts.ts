// What is known of people's words, beside the words themselves.
import type { Database } from "../database/database.ts";
import { parseObject } from "../read/parse.ts";
import type { Store } from "../read/store.ts";

/** Since this migration, words are cut when they are written. */
export const CUTTING_MIGRATION = "0044_erasure";

export interface UncutTexts {
  /** Below this index, an earlier release stored words as typed, and its erasures did not look at them. */
  below: number;
  /** A restore left these trajectories out, and could not know which of those words quoted them. */
  unscreened: string[];
}

const uncut = new WeakMap<Store, UncutTexts>();

/** It is read once for each opening of the ledger. */
export async function uncutTextsOf(store: Store, database: Database): Promise<UncutTexts> {
  if (!uncut.has(store)) {
    const sql = "SELECT below, to_json(unscreened)::text AS ids FROM uncut_texts";
    const [{ below, ids } = { below: 0, ids: "[]" }] = await database.query<{ below: number; ids: string }>(sql);
    uncut.set(store, { below, unscreened: JSON.parse(ids) as string[] });
  }
  return uncut.get(store)!;
}

/** The texts that are about one of these trajectories, and about one that is not being erased. */
export async function textsOutliving(
  database: Database,
  { erased, others }: { erased: readonly string[]; others: readonly string[] },
): Promise<number[]> {
  const sql = `SELECT "index" FROM payloads WHERE about && $1::text[] AND NOT about <@ $2::text[]`;
  return (await database.query<{ index: number }>(sql, [[...erased, ...others], erased])).map(({ index }) => index);
}

/** The next few of all the stored texts, whatever they are about. */
export async function textsAfter(database: Database, after: number, limit: number): Promise<number[]> {
  const sql = `SELECT "index" FROM payloads WHERE trajectory IS NULL AND "index" > $1 ORDER BY "index" LIMIT $2`;
  return (await database.query<{ index: number }>(sql, [after, limit])).map(({ index }) => index);
}

/** The trajectories that read a memory entry of one of these. The expression is that of `records_reads_idx`. */
export async function readersOf(database: Database, writers: readonly string[]): Promise<string[]> {
  const sql = `SELECT DISTINCT chain FROM records WHERE strpos(bytes, '"entry":{"chain":"') > 0
    AND split_part(split_part(bytes, '"entry":{"chain":"', -1), '"', 1) = ANY($1::text[])`;
  return (await database.query<{ chain: string }>(sql, [writers])).map(({ chain }) => chain);
}

/** Those of the texts that an erasure destroyed for quoting a value. */
export async function destroyedAmong(database: Database, indexes: readonly number[]): Promise<Set<number>> {
  const sql = `SELECT "index" FROM destroyed_texts WHERE "index" = ANY($1::bigint[])`;
  const rows = indexes.length === 0 ? [] : await database.query<{ index: number }>(sql, [indexes]);
  return new Set(rows.map(({ index }) => index));
}

/** By the erasures in a range of indexes. `hash` is the one in the text's record. */
export async function textsDestroyedBetween(
  database: Database,
  { from, to }: { from: number; to: number },
): Promise<{ index: number; hash: string }[]> {
  const sql = `SELECT "index", bytes FROM destroyed_texts JOIN records USING ("index") WHERE erasure >= $1 AND erasure < $2`;
  return (await database.query<{ index: number; bytes: string }>(sql, [from, to])).flatMap(({ index, bytes }) => {
    const hash = parseObject(bytes)?.text;
    return typeof hash === "string" ? [{ index, hash }] : [];
  });
}
