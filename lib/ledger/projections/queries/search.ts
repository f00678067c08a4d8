import { toHex } from "../../../core/crypto/encoding.ts";
import { sha256Hex } from "../../../core/crypto/hash.ts";
import type { Ledger } from "../../ledger.ts";
import { indexesInSight, rangeInSight } from "../in-sight.ts";
import { lookUp } from "../read-batch.ts";
import { HASH_DIGITS, hashKey, nameKey } from "../search-keys.ts";
import { storable } from "../text.ts";

const MOST_HITS = 20_000;
const HASH = new RegExp(`^([0-9a-f]{${HASH_DIGITS},64})(?:(?:…|\\.{3})([0-9a-f]*))?$`);

/** Record indexes, which are complete from `floor` upwards. */
export interface Hits {
  indexes: number[];
  floor: number;
}

/** Keeps a search or filter from confirming a guess at a masked value. The projections hold records as written. */
export interface Screen {
  /** Those of these steps that still have the key once they are masked. */
  stepsWith(key: string, indexes: number[]): Promise<number[]>;
  /** The trajectories in which this project or group is masked, by their first record. */
  masking(field: "project" | "group", value: string): Promise<number[] | "all">;
}

function hitsOf(newestFirst: number[]): Hits {
  return { indexes: newestFirst, floor: newestFirst.length < MOST_HITS ? 0 : newestFirst.at(-1)! };
}

/** Reads on past the hits that are out of sight or left out by `read`, so that they use up none of the limit. */
async function hitsInSight(ledger: Ledger, before: number, read: (below: number) => Promise<Hits>): Promise<Hits> {
  const { from, to } = await rangeInSight(ledger);
  let seen: number[] = [];
  for (let below = Math.min(before, to); below > from && seen.length < MOST_HITS;) {
    const { indexes, floor } = await read(below);
    seen = seen.concat(await indexesInSight(ledger, indexes));
    below = floor;
  }
  return hitsOf(seen.slice(0, MOST_HITS));
}

export function hitsOfChain(ledger: Ledger, chain: string, before: number): Promise<Hits> {
  return hitsInSight(ledger, before, async (below) => {
    const rows = await ledger.database.query<{ index: number }>(
      `SELECT "index" FROM records WHERE chain = $1 AND "index" < $2 ORDER BY chain DESC, "index" DESC LIMIT ${MOST_HITS}`,
      [storable(chain), below],
    );
    return hitsOf(rows.map(({ index }) => index));
  });
}

function hitsOfKey(ledger: Ledger, key: string, before: number, screen?: Screen): Promise<Hits> {
  return hitsInSight(ledger, before, async (below) => {
    const { indexes, floor } = await allHitsOfKey(ledger, key, below);
    return { indexes: screen ? await screen.stepsWith(key, indexes) : indexes, floor };
  });
}

async function allHitsOfKey({ database }: Ledger, key: string, before: number): Promise<Hits> {
  const indexes: number[] = [];
  // A row holds one hit or thousands, so rows are read in growing helpings until there are enough.
  for (let below = before, most = 16; indexes.length < MOST_HITS; most *= 4) {
    const rows = await database.query<{ first: number; others: number[] | null }>(
      "SELECT first, others FROM search_keys WHERE key = $1 AND first < $2 ORDER BY key DESC, first DESC LIMIT $3",
      [key, below, most],
    );
    for (const { first, others } of rows)
      indexes.push(...(others ?? []).filter((one) => one < before).reverse(), first);
    if (rows.length < most) break;
    below = rows.at(-1)!.first;
  }
  return hitsOf(indexes.slice(0, MOST_HITS));
}

/** Keys hold only a hash's start, so the rest is compared with the records. */
async function hitsOfHash(ledger: Ledger, text: string, before: number): Promise<Hits> {
  const [, start, end = ""] = HASH.exec(text.toLowerCase()) ?? [];
  if (start === undefined) return { indexes: [], floor: 0 };
  const { indexes, floor } = await hitsOfKey(ledger, hashKey(start), before);
  type Row = { index: number; bytes: string; leaf: Uint8Array };
  const rows = await lookUp<Row>(ledger.database, { table: "records", column: "index" }, indexes);
  const matching = rows.filter(({ bytes, leaf }) =>
    [sha256Hex(bytes), toHex(leaf), /"action":"(\w+)"/.exec(bytes)?.[1]].some(
      (hash) => hash?.startsWith(start) && hash.endsWith(end),
    ),
  );
  return { indexes: matching.map(({ index }) => index), floor };
}

/** The records below `before` that a search finds. It never reads content. */
export async function search(ledger: Ledger, query: string, before: number, screen?: Screen): Promise<Hits> {
  const text = query.trim();
  const name = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text).hostname : text;
  const found = await Promise.all([
    hitsOfKey(ledger, nameKey(name), before, screen),
    hitsOfChain(ledger, text, before),
    hitsOfHash(ledger, text, before),
  ]);
  const numbered = /^#\d{1,15}$/.test(text) ? [Number(text.slice(1))] : [];
  return {
    indexes: [...numbered, ...found.flatMap(({ indexes }) => indexes)],
    floor: Math.max(...found.map(({ floor }) => floor)),
  };
}
