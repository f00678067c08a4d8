import type { Content, Vault } from "../content/vault.ts";
import type { Database } from "../database/database.ts";
import { CompactRange } from "../../core/crypto/merkle.ts";

export const PAGE = 1000;
const LEAVES_AT_ONCE = 10_000;
/** Longer texts are fetched one at a time, so a page takes at most a few times 16 MB. */
const SHORT_BYTES = 16 * 1024;

export interface Row {
  index: number;
  chain: string;
  bytes: string;
  leaf: Uint8Array;
  body?: string;
  /** The trajectories that a text is about. */
  about?: readonly string[] | null;
}

type ShortRow = Omit<Row, "bytes"> & { bytes: string | null; isLong?: boolean };

const RECORD = `"index", chain, leaf, CASE WHEN octet_length(bytes) <= ${SHORT_BYTES} THEN bytes END AS bytes`;

/** Altered content is given as an empty object, for the verifier to name. */
function shown(content: Content | undefined): Pick<ShortRow, "body" | "about" | "isLong"> | undefined {
  return content?.hasKey ? { body: content.body ?? "{}", about: content.about, isLong: content.isLong } : undefined;
}

/** Those of the rows at these ascending indexes that exist, in order. With a vault, they have their payloads. */
export async function readPage(database: Database, indexes: number[], vault?: Vault): Promise<ShortRow[]> {
  const [first = 0, last = -1] = [indexes[0], indexes.at(-1)];
  const [where, params] =
    last - first + 1 === indexes.length
      ? [`"index" BETWEEN $1 AND $2`, [first, last]]
      : [`"index" = ANY($1::bigint[])`, [indexes]];
  const rows = await database.query<ShortRow>(`SELECT ${RECORD} FROM records WHERE ${where} ORDER BY "index"`, params);
  if (!vault) return rows;
  const contents = await vault.read(indexes, SHORT_BYTES);
  return rows.map((row) => ({ ...row, ...shown(contents.get(row.index)) }));
}

export function isComplete(row: ShortRow): row is Row {
  return row.bytes !== null && !row.isLong;
}

export async function completed(database: Database, row: ShortRow, vault?: Vault): Promise<Row> {
  const [long] = await database.query<Pick<Row, "bytes">>(`SELECT bytes FROM records WHERE "index" = $1`, [row.index]);
  const body = row.isLong ? shown((await vault?.read([row.index]))?.get(row.index))?.body : row.body;
  return { ...row, bytes: "null", ...long, body };
}

/** The index of each chain's last record below `size`. */
export async function lastIndexesOf(database: Database, chains: string[], size: number): Promise<Set<number>> {
  const rows = await database.query<{ index: number }>(
    `SELECT found."index" FROM unnest($1::text[]) AS wanted(chain),
     LATERAL (SELECT "index" FROM records WHERE chain = wanted.chain AND "index" < $2
              ORDER BY chain DESC, "index" DESC LIMIT 1) AS found`,
    [chains, size],
  );
  return new Set(rows.map(({ index }) => index));
}

interface ChainOutline {
  chain: string;
  indexes: number[];
  /** The bytes of its last record, and of those that read a memory entry. */
  last: string;
  reads: string[] | null;
}

/** For each of these chains that has a record below `size`. */
export function outlineChains(database: Database, chains: string[], size: number): Promise<ChainOutline[]> {
  return database.query(
    `SELECT wanted.chain, found.indexes, found.reads, (SELECT bytes FROM records WHERE "index" = found.last) AS last
     FROM unnest($1::text[]) AS wanted(chain),
     LATERAL (SELECT json_agg("index" ORDER BY "index") AS indexes, max("index") AS last,
                     json_agg(bytes) FILTER (WHERE strpos(bytes, '"entry":{') > 0) AS reads
              FROM records WHERE chain = wanted.chain AND "index" < $2) AS found
     WHERE found.last IS NOT NULL`,
    [chains, size],
  );
}

/** Leaves out a leaf that is missing or no hash, so the tree may be smaller than `size`. */
export async function treeOfStoredLeaves(database: Database): Promise<{ tree: CompactRange; size: number }> {
  const tree = new CompactRange();
  let size = 0;
  for (let isDone = false; !isDone;) {
    const sql = `SELECT "index", leaf FROM records WHERE "index" >= $1 ORDER BY "index" LIMIT ${LEAVES_AT_ONCE}`;
    const rows = await database.query<{ index: number; leaf: Uint8Array }>(sql, [size]);
    for (const { leaf } of rows) if (leaf.length === 32) tree.append(leaf);
    size = (rows.at(-1)?.index ?? size - 1) + 1;
    isDone = rows.length < LEAVES_AT_ONCE;
  }
  return { tree, size };
}
