import type { Fault } from "./damage.ts";

export interface LedgerHealth {
  /** `checking` until the first walk has ended, or found something. */
  status: "checking" | "sound" | "altered";
  /** The lowest indexes first. A fault stays until a later walk finds the row restored. */
  faults: Fault[];
  /** How far the walk under way has come, of how many records. */
  progress: { checked: number; size: number };
  /** The last walk that reached the end. */
  lastWalk?: { size: number; finishedAt: string; milliseconds: number };
  walks: number;
}

// The job and the pages have their own copies of this module.
const SLOT = Symbol.for("holdfast.ledgerHealth");
const shared = globalThis as { [SLOT]?: LedgerHealth };

/** What this server's background verification has found so far. */
export function ledgerHealth(): LedgerHealth {
  return shared[SLOT] ?? { status: "checking", faults: [], progress: { checked: 0, size: 0 }, walks: 0 };
}

export function setLedgerHealth(health: LedgerHealth | undefined): void {
  shared[SLOT] = health;
}
