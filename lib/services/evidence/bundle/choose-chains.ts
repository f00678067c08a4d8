import { chainHash, sha256Hex, ZERO_HASH } from "../../../core/crypto/hash.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN, type StepRecord } from "../../../core/records/record.ts";
import type { Asked, ChainHead, Period } from "../../../core/verify/bundle.ts";
import { stretchOf } from "../csv/read-records.ts";
import { parsedOr } from "./lines.ts";
import { PAGE } from "./rows.ts";

const CHAINS_AT_ONCE = 100;
const SCANNED_AT_ONCE = 20_000;

/** The chains of a partial bundle. It takes a head for each chain, and a bit for each record of the ledger. */
export interface Chosen {
  /** The chains that were asked for, without those that came along for a memory entry. */
  wanted: Set<string>;
  heads: ChainHead[];
  records: number;
  pages: () => Iterable<number[]>;
}

interface ChainRow {
  chain: string;
  indexes: number[];
  last: string;
  reads: string[] | null;
}

const CHAINS_SQL = `
  SELECT wanted.chain, found.indexes, found.reads, (SELECT bytes FROM records WHERE "index" = found.last) AS last
  FROM unnest($1::text[]) AS wanted(chain),
  LATERAL (SELECT json_agg("index" ORDER BY "index") AS indexes, max("index") AS last,
                  json_agg(bytes) FILTER (WHERE strpos(bytes, '"entry":{') > 0) AS reads
           FROM records WHERE chain = wanted.chain AND "index" < $2) AS found
  WHERE found.last IS NOT NULL`;

export async function chooseChains(ledger: Ledger, asked: Asked, size: number): Promise<Chosen> {
  const { database } = ledger;
  const wanted = new Set([
    GOVERNANCE_CHAIN,
    ...("trajectory" in asked ? [asked.trajectory] : [OVERSIGHT_CHAIN, ...(await chainsIn(ledger, asked, size))]),
  ]);
  const known = new Set(wanted);
  const waiting = [...wanted];
  const bits = new Uint8Array(Math.ceil(size / 8));
  const heads: ChainHead[] = [];
  let records = 0;
  while (waiting.length > 0) {
    for (const row of await database.query<ChainRow>(CHAINS_SQL, [waiting.splice(-CHAINS_AT_ONCE), size])) {
      for (const index of row.indexes) bits[Math.floor(index / 8)]! |= 1 << (index % 8);
      records += row.indexes.length;
      heads.push({ chain: row.chain, index: row.indexes.at(-1)!, root: rootAfter(row.last) });
      for (const bytes of row.reads ?? []) {
        const source = (parsedOr(bytes) as Partial<StepRecord>).terms?.entry?.chain;
        if (typeof source === "string" && !known.has(source)) waiting.push(source);
        if (typeof source === "string") known.add(source);
      }
    }
  }
  heads.sort((first, second) => first.index - second.index);
  return { wanted, heads, records, pages: () => pagesOf(bits, size) };
}

function rootAfter(bytes: string): string {
  const { prev } = parsedOr(bytes) as { prev?: unknown };
  return typeof prev === "string" && /^[0-9a-f]{64}$/.test(prev) ? chainHash(prev, sha256Hex(bytes)) : ZERO_HASH;
}

function* pagesOf(bits: Uint8Array, size: number): Generator<number[]> {
  let page: number[] = [];
  for (let index = 0; index < size; index++) {
    if (bits[Math.floor(index / 8)]! & (1 << (index % 8))) page.push(index);
    if (page.length < PAGE) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}

/** Every chain with a record in the period. */
async function chainsIn(ledger: Ledger, period: Period, size: number): Promise<Set<string>> {
  const { database } = ledger;
  const { from: start, to: end } = await stretchOf(ledger, period, size);
  const chains = new Set<string>();
  for (let at = start; at < end; at += SCANNED_AT_ONCE) {
    const sql = `SELECT DISTINCT chain FROM records WHERE "index" >= $1 AND "index" < $2`;
    const rows = await database.query<{ chain: string }>(sql, [at, Math.min(at + SCANNED_AT_ONCE, end)]);
    for (const { chain } of rows) chains.add(chain);
  }
  return chains;
}
