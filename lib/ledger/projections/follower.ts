// The projections follow the ledger at a distance. No decision reads them, and no commit waits for them.
import type { Ledger } from "../ledger.ts";
import { Changes } from "./changes.ts";
import { readEntries, readPrior } from "./read-batch.ts";
import { FORMAT, readCursor, writeBatch } from "./tables.ts";

const BATCH = 2000;
const PATIENCE_MS = 1000;

export interface Progress {
  /** How many records the ledger has, and how many of the newest the projections lack. */
  size: number;
  behind: number;
}

// Next gives pages their own copy of this module, so the batch in flight is kept on the ledger that they share.
const IN_FLIGHT = Symbol.for("holdfast.projections");
type Followed = Ledger & { [IN_FLIGHT]?: Promise<number | undefined> };

async function projectBatch(ledger: Ledger, most: number): Promise<number | undefined> {
  const { database, head } = ledger;
  const cursor = await readCursor(database);
  if (cursor.format > FORMAT) return undefined;
  const to = Math.min(head.tree.size, cursor.next + most);
  if (to <= cursor.next) return cursor.next;
  const entries = await readEntries(database, { from: cursor.next, to });
  const changes = new Changes(await readPrior(database, entries), head.governance);
  for (const entry of entries) {
    try {
      changes.apply(entry);
    } catch {
      // Only an altered row gets here. It must not stop the dashboard, whose banner is what reports it.
    }
  }
  await writeBatch(database, cursor, to, changes.finish());
  return (await readCursor(database)).next;
}

/**
 * Projects one batch, or joins the one in flight, and gives the number of records then covered.
 * Gives undefined where a newer release keeps the projections.
 */
export function advanceProjections(ledger: Followed, most = BATCH): Promise<number | undefined> {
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
    const reached = await advanceProjections(ledger);
    if (reached === undefined) break;
    covered = reached;
    onProgress?.({ size, behind: Math.max(size - covered, 0) });
  }
  return { size, behind: Math.max(size - covered, 0) };
}
