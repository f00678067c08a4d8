// The projections follow the ledger at a distance. No decision reads them, and no commit waits for them.
import type { Work } from "../../extract/labels/pace.ts";
import type { Ledger } from "../ledger.ts";
import { inSlices } from "../slices.ts";
import { Changes, StepChanges } from "./changes.ts";
import { type Entry, entryOf, type LedgerRow, readPrior, readRows } from "./read-batch.ts";
import { FORMAT, readCursor, writeBatch } from "./tables.ts";

const BATCH = 2000;
const SLICE = 500;
const PATIENCE_MS = 1000;

export interface Progress {
  /** How many records the ledger has, and how many of the newest the projections lack. */
  size: number;
  behind: number;
}

/** The records from `from` up to but not including `to`, as far as they can be projected without the stored rows. */
interface ParsedBatch {
  from: number;
  to: number;
  entries: Entry[];
  steps: StepChanges;
}

// Next gives pages their own copy of this module, so what batches share is kept on the ledger.
const IN_FLIGHT = Symbol.for("holdfast.projections");
const AHEAD = Symbol.for("holdfast.projections.ahead");
type ProjectedLedger = Ledger & { [IN_FLIGHT]?: Promise<number | undefined>; [AHEAD]?: ParsedBatch };

/** Only an altered row throws. It must not stop the dashboard, whose banner is what reports it. */
function unlessAltered(work: () => void): void {
  try {
    work();
  } catch {
    // The row is left out.
  }
}

function* parseBatch(rows: LedgerRow[], { from, to }: { from: number; to: number }): Work<ParsedBatch> {
  const batch: ParsedBatch = { from, to, entries: [], steps: new StepChanges() };
  for (const [place, row] of rows.entries()) {
    if (place % SLICE === 0) yield;
    unlessAltered(() => {
      const entry = entryOf(row);
      if (entry?.record.kind === "step") batch.steps.apply(entry.record, entry);
      if (entry) batch.entries.push(entry);
    });
  }
  return batch;
}

async function projectBatch(ledger: ProjectedLedger, most: number): Promise<number | undefined> {
  const { database, head } = ledger;
  const ahead = ledger[AHEAD];
  ledger[AHEAD] = undefined;
  const cursor = await readCursor(database);
  if (cursor.format > FORMAT) return undefined;
  const rangeAt = (from: number): { from: number; to: number } => ({ from, to: Math.min(head.tree.size, from + most) });
  const range = rangeAt(cursor.next);
  if (range.to <= range.from) return cursor.next;
  const { to, entries, steps } =
    ahead?.from === range.from ? ahead : await inSlices(parseBatch(await readRows(database, range), range));
  const changes = new Changes(steps, await readPrior(database, entries), head.governance);
  for (const entry of entries) unlessAltered(() => changes.apply(entry));

  // With a whole batch still to come, it is parsed while the database writes this one.
  const next = to + BATCH <= head.tree.size && most >= BATCH ? rangeAt(to) : undefined;
  const rows = next && (await readRows(database, next));
  [, ledger[AHEAD]] = await Promise.all([
    writeBatch(database, cursor, to, changes.finish()),
    next && rows && inSlices(parseBatch(rows, next)),
  ]);
  return (await readCursor(database)).next;
}

/**
 * Projects one batch, or joins the one in flight, and gives the number of records then covered.
 * Gives undefined where a newer release keeps the projections.
 */
export function advanceProjections(ledger: ProjectedLedger, most = BATCH): Promise<number | undefined> {
  return (ledger[IN_FLIGHT] ??= projectBatch(ledger, most).finally(() => (ledger[IN_FLIGHT] = undefined)));
}

/**
 * Call before reading a projection. It covers all that was acknowledged before the call, unless that takes longer than
 * `patience` milliseconds: then `behind` is above 0, and a page should say so. A command passes `Infinity`.
 */
export async function caughtUp(
  ledger: Ledger,
  { patience = PATIENCE_MS, onProgress }: { patience?: number; onProgress?: (progress: Progress) => void } = {},
): Promise<Progress> {
  const deadline = performance.now() + patience;
  const { size } = (await ledger.currentHead()).tree;
  let covered = (await readCursor(ledger.database)).next;
  while (covered < size && performance.now() < deadline) {
    const reached = await advanceProjections(ledger.whole);
    if (reached === undefined) break;
    covered = reached;
    onProgress?.({ size, behind: Math.max(size - covered, 0) });
  }
  return { size, behind: Math.max(size - covered, 0) };
}
