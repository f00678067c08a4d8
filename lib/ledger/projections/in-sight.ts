// Narrows a selection to what a ledger's viewer sees. Every query of the bitmaps goes through here.
import type { Ledger } from "../ledger.ts";
import { findTagged, type Selection } from "./bitmap-index.ts";
import { indexRangeOf } from "./time-range.ts";

type IndexRange = Pick<Selection, "from" | "to">;
const ranges = new WeakMap<Ledger, { size: number; range: Promise<IndexRange> }>();

/** The indexes of the records made in the viewer's period. */
export async function rangeInSight(ledger: Ledger): Promise<IndexRange> {
  const { size } = ledger.head.tree;
  const period = ledger.sight?.period;
  if (!period) return { from: 0, to: size };
  if (ranges.get(ledger)?.size !== size) ranges.set(ledger, { size, range: indexRangeOf(ledger, period) });
  return ranges.get(ledger)!.range;
}

export async function withinPeriod<Some extends Selection>(ledger: Ledger, selection: Some): Promise<Some> {
  if (!ledger.sight?.period) return selection;
  const { from, to } = await rangeInSight(ledger);
  return { ...selection, from: Math.max(selection.from, from), to: Math.min(selection.to, to) };
}

/** For steps and forks, which are tagged with their caller. */
export function inSight<Some extends Selection>(ledger: Ledger, selection: Some): Promise<Some> {
  const agents = ledger.sight?.agents;
  const callers = agents ? [[...agents].map((agent) => `caller:${agent}`)] : [];
  return withinPeriod(ledger, { ...selection, anyOf: [...(selection.anyOf ?? []), ...callers] });
}

/** Those of these steps and forks that the viewer sees, in the order given. The projections must have caught up. */
export async function indexesInSight(ledger: Ledger, indexes: number[]): Promise<number[]> {
  if (!ledger.sight || indexes.length === 0) return indexes;
  const anyOf = [["kind:step", "kind:fork"]];
  const selection = await inSight(ledger, { tags: [], anyOf, among: indexes, from: 0, to: ledger.head.tree.size });
  const seen = new Set((await findTagged(ledger.database, selection, indexes.length)).indexes);
  return indexes.filter((index) => seen.has(index));
}
