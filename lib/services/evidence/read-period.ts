import type { Ledger } from "../../ledger/ledger.ts";
import { indexRangeOf } from "../../ledger/projections/time-range.ts";
import { unseal } from "../../ledger/read/store.ts";
import { type LedgerRecord, OVERSIGHT_CHAIN } from "../../core/records/record.ts";
import type { Period } from "../../core/verify/bundle.ts";
import type { DispositionRecord } from "../../ledger/projections/queries/oversight.ts";

export const PAGE = 200;

/** Indexes from `from` up to but not including `to`, and only on `chain` if that is given. */
export interface RecordRange {
  from: number;
  to: number;
  chain?: string;
}

export async function rangeOfPeriod(ledger: Ledger, { from, to }: Period, size: number): Promise<RecordRange> {
  const times = { from: from ? Date.parse(from) : undefined, to: to ? Date.parse(to) + 1 : undefined };
  return indexRangeOf(ledger, times, size);
}

/** The records of one kind, in order, a page at a time. They come from the ledger's own rows, not from a projection. */
export async function* pagesOf<Kind extends LedgerRecord["kind"]>(
  { store }: Ledger,
  kind: Kind,
  { from, to, chain }: RecordRange,
): AsyncGenerator<(LedgerRecord & { kind: Kind })[]> {
  for (let next = from; next < to;) {
    const rows = await store.rows({ chain, kinds: [kind], from: next, to, limit: PAGE });
    yield rows.map((row) => unseal(row).record as LedgerRecord & { kind: Kind });
    next = rows.length < PAGE ? to : rows.at(-1)!.index + 1;
  }
}

export async function* dispositionsIn(ledger: Ledger, { from, to }: RecordRange): AsyncGenerator<DispositionRecord> {
  for await (const page of pagesOf(ledger, "disposition", { from, to, chain: OVERSIGHT_CHAIN })) yield* page;
}

/** For each step between two indexes that was ever settled, the disposition that stands: its latest. */
export async function standingDispositions(
  ledger: Ledger,
  { from, to }: RecordRange,
  size: number,
): Promise<Map<number, DispositionRecord>> {
  const standing = new Map<number, DispositionRecord>();
  for await (const record of dispositionsIn(ledger, { from, to: size })) {
    for (const step of record.steps) if (step >= from && step < to) standing.set(step, record);
  }
  return standing;
}
