import { mayHaveBeen } from "../../ledger/integrity/damage.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Asked } from "../../core/verify/bundle.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { rangeOfPeriod } from "./read-period.ts";

/**
 * Refuses, before an export is recorded, a trajectory that is not there, and a part of the ledger that may have lost
 * its end: the gate would sign that as whole, and it would verify. A whole bundle shows its own gaps.
 */
export async function assertExportable(ledger: Ledger, asked: Asked | undefined): Promise<void> {
  if (!asked) return;
  const { size } = (await ledger.currentHead()).tree;
  const isOne = "trajectory" in asked;
  const after = isOne
    ? await lastIndexOf(ledger, asked.trajectory)
    : (await rangeOfPeriod(ledger, asked, size)).from - 1;
  const missing = await ledger.damage.lastMissing(after, size);
  if (missing !== undefined) throw mayHaveBeen(missing, `part of this ${isOne ? "trajectory" : "period's work"}`);
}

async function lastIndexOf(ledger: Ledger, trajectory: string): Promise<number> {
  const isSeen = (await chainsInSight(ledger, [trajectory])).has(trajectory);
  if (isSeen) ledger.damage.assertUnaltered(trajectory);
  const [last] = isSeen ? await ledger.store.rows({ chain: trajectory, newestFirst: true, limit: 1 }) : [];
  if (!last) throw new HoldfastError("not_found", `There is no trajectory ${trajectory}.`);
  return last.index;
}
