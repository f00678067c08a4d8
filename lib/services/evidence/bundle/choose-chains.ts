import { ZERO_HASH } from "../../../core/crypto/hash.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN, type StepRecord } from "../../../core/records/record.ts";
import type { Asked, ChainHead } from "../../../core/verify/bundle.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { indexRangeOf } from "../../../ledger/projections/time-range.ts";
import { outlineChains, PAGE } from "../../../ledger/read/bundle-rows.ts";
import { parseObject, rootAfter } from "../../../ledger/read/parse.ts";
import { chainsBetween } from "../../../ledger/read/scans.ts";
import { callersOf } from "../../../ledger/sight/chains-in-sight.ts";
import { seesAgent } from "../../../ledger/sight/sight.ts";
import { rangeOfPeriod } from "../read-period.ts";

const CHAINS_AT_ONCE = 100;

/** The chains of a partial bundle. It takes a head for each chain, and a bit for each record of the ledger. */
interface Chosen {
  heads: ChainHead[];
  records: number;
  pages: () => Iterable<number[]>;
}

type Outline = Awaited<ReturnType<typeof outlineChains>>[number];

/** The chains that wrote the memory entries which a chain read. */
function sourcesOf({ reads }: Outline): string[] {
  return (reads ?? [])
    .map((bytes) => (parseObject(bytes) as Partial<StepRecord> | undefined)?.terms?.entry?.chain)
    .filter((source) => typeof source === "string");
}

/** These chains and all that they rest on, a batch at a time, each up to `end`. */
async function* withSources(ledger: Ledger, chains: string[], end: number): AsyncGenerator<Outline[]> {
  const known = new Set(chains);
  const waiting = [...known];
  while (waiting.length > 0) {
    const outlines = await outlineChains(ledger.database, waiting.splice(-CHAINS_AT_ONCE), end);
    for (const source of outlines.flatMap(sourcesOf)) {
      if (!known.has(source)) waiting.push(source);
      known.add(source);
    }
    yield outlines;
  }
}

/** Those that verify without a record of an agent that is out of sight. */
async function selfContained(ledger: Ledger, chains: string[], end: number): Promise<string[]> {
  const readers = new Map<string, string[]>();
  const barred = new Set<string>();
  for await (const outlines of withSources(ledger, chains, end)) {
    const ids = outlines.map(({ chain }) => chain);
    const callers = await callersOf(ledger, ids, { from: 0, to: end });
    for (const outline of outlines) {
      if (!callers.get(outline.chain)?.every((agent) => seesAgent(ledger.sight, agent))) barred.add(outline.chain);
      for (const source of new Set(sourcesOf(outline))) {
        if (!readers.has(source)) readers.set(source, []);
        readers.get(source)!.push(outline.chain);
      }
    }
  }
  // A set's iterator also visits what is added meanwhile.
  for (const chain of barred) for (const reader of readers.get(chain) ?? []) barred.add(reader);
  return chains.filter((chain) => !barred.has(chain));
}

async function endOf(ledger: Ledger, { before }: Asked, size: number): Promise<number> {
  return before === undefined ? size : (await indexRangeOf(ledger, { to: Date.parse(before) }, size)).to;
}

/** Refuses a trajectory that would bring another team's records along. */
export async function assertBundleInSight(ledger: Ledger, asked: Asked | undefined, size: number): Promise<void> {
  if (!asked?.teams || !("trajectory" in asked)) return;
  if ((await selfContained(ledger, [asked.trajectory], await endOf(ledger, asked, size))).length > 0) return;
  throw new HoldfastError(
    "forbidden",
    "A bundle of this trajectory would need the records of another team's agent to verify. Export its steps as CSV, or ask an authority for the bundle.",
  );
}

async function chainsAsked(
  ledger: Ledger,
  asked: Asked,
  { size, end }: { size: number; end: number },
): Promise<string[]> {
  const chains =
    "trajectory" in asked
      ? new Set([asked.trajectory])
      : (await chainsBetween(ledger, await rangeOfPeriod(ledger, asked, size))).add(OVERSIGHT_CHAIN);
  chains.delete(GOVERNANCE_CHAIN);
  // No agent acts on the oversight chain, so this drops it too.
  return asked.teams ? selfContained(ledger, [...chains], end) : [...chains];
}

export async function chooseChains(ledger: Ledger, asked: Asked, size: number): Promise<Chosen> {
  const end = await endOf(ledger, asked, size);
  const bits = new Uint8Array(Math.ceil(size / 8));
  const heads: ChainHead[] = [];
  let records = 0;
  const take = ({ chain, indexes, last }: Outline): void => {
    for (const index of indexes) bits[Math.floor(index / 8)]! |= 1 << (index % 8);
    records += indexes.length;
    heads.push({ chain, index: indexes.at(-1)!, root: rootAfter(last) ?? ZERO_HASH });
  };
  // Governance goes to the end, since it says whose key signed the checkpoint.
  (await outlineChains(ledger.database, [GOVERNANCE_CHAIN], size)).forEach(take);
  for await (const outlines of withSources(ledger, await chainsAsked(ledger, asked, { size, end }), end)) {
    outlines.forEach(take);
  }
  heads.sort((first, second) => first.index - second.index);
  return { heads, records, pages: () => pagesOf(bits, size) };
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
