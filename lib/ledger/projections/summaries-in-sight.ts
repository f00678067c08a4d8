// Trajectories as a limited viewer sees them. Most are wholly in sight or wholly out of it. The others are summed up
// again from the steps in sight.
import { LRUCache } from "lru-cache";
import type { Ledger } from "../ledger.ts";
import { parseObject, parseStep } from "../read/parse.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import { isDeed, sees, seesAgent, type Sight } from "../sight/sight.ts";
import { BLOCK, findTagged } from "./bitmap-index.ts";
import { rangeInSight } from "./in-sight.ts";
import { readSummaries } from "./read-batch.ts";
import { callersOf, reachTag } from "./sides.ts";
import { applyToSummary, emptySummary, type TrajectorySummary } from "./summary.ts";

const ROWS_AT_ONCE = 1000;

/** The steps in sight below the index `next`. */
interface Part {
  next: number;
  summary?: TrajectorySummary;
}

const caches = new WeakMap<Ledger, LRUCache<string, Part>>();

async function partOf(ledger: Ledger, sight: Sight, { id, last }: TrajectorySummary): Promise<Part["summary"]> {
  const cache = caches.get(ledger.whole) ?? new LRUCache<string, Part>({ max: 20_000 });
  caches.set(ledger.whole, cache);
  const range = await rangeInSight(ledger);
  const [key, to] = [`${sight.key} ${id}`, Math.min(range.to, last + 1)];
  const known = cache.get(key);
  if (known && known.next >= to) return known.summary;
  const part: Part = structuredClone(known) ?? { next: range.from };
  while (part.next < to) {
    const rows = await ledger.store.rows({ chain: id, from: part.next, to, limit: ROWS_AT_ONCE });
    for (const row of rows) {
      const record = parseStep(row) ?? (parseObject(row.bytes) as unknown as LedgerRecord);
      if (record === "unreadable" || !isDeed(record) || !sees(sight, record)) continue;
      applyToSummary((part.summary ??= emptySummary(record, record.agent)), record, ledger.head.governance);
    }
    part.next = rows.length < ROWS_AT_ONCE ? to : rows.at(-1)!.index + 1;
  }
  cache.set(key, part);
  return part.summary;
}

/** Leaves out those with no step in sight. Whether one is over is told of the whole trajectory. */
export async function summariesInSight(ledger: Ledger, stored: TrajectorySummary[]): Promise<TrajectorySummary[]> {
  const { sight } = ledger;
  if (!sight) return stored;
  const { from, to } = await rangeInSight(ledger);
  const seen: TrajectorySummary[] = [];
  for (const summary of stored) {
    const { first, last, steps, finished, ok, ended, active } = summary;
    const sides = callersOf(summary).map((caller) => seesAgent(sight, caller));
    if (!sides.includes(true) || last < from || first >= to) continue;
    if (!sides.includes(false) && first >= from && last < to) {
      seen.push(summary);
      continue;
    }
    const part = await partOf(ledger, sight, summary);
    if (part) seen.push({ ...part, first, finished, ok, ended, active, hidden: steps - part.steps || undefined });
  }
  return seen;
}

/** The stored summaries of the trajectories that have records both below an index and from it on. */
async function across({ database, head }: Ledger, index: number): Promise<TrajectorySummary[]> {
  if (index === 0 || index >= head.tree.size) return [];
  const start = index - (index % BLOCK);
  const earlier = await findTagged(database, { tags: [reachTag(index)], from: 0, to: start }, start);
  const near = await findTagged(database, { tags: ["trajectory"], from: start, to: index }, BLOCK);
  const summaries = await readSummaries(database, "first", [...earlier.indexes, ...near.indexes]);
  return summaries.filter(({ last }) => last >= index);
}

/** Trajectories that cross an end of the viewer's period, whose tags also tell of steps outside it. */
export interface Straddlers {
  firsts: number[];
  seen: TrajectorySummary[];
}

async function readStraddlers(ledger: Ledger): Promise<Straddlers> {
  const { from, to } = await rangeInSight(ledger);
  const all = [...(await across(ledger, from)), ...(await across(ledger, to))];
  const stored = new Map(all.map((summary) => [summary.first, summary]));
  return { firsts: [...stored.keys()], seen: await summariesInSight(ledger, [...stored.values()]) };
}

const straddlers = new WeakMap<Ledger, { size: number; found: Promise<Straddlers> }>();

export async function straddlersOf(ledger: Ledger): Promise<Straddlers> {
  if (!ledger.sight?.period) return { firsts: [], seen: [] };
  const { size } = ledger.head.tree;
  if (straddlers.get(ledger)?.size !== size) straddlers.set(ledger, { size, found: readStraddlers(ledger) });
  return straddlers.get(ledger)!.found;
}
