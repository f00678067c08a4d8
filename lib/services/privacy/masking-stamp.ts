import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { relabelledTrajectories } from "../../ledger/projections/queries/relabelled.ts";
import { erasureStamp } from "../../ledger/read/erasures.ts";

/** It changes when more of the past may be masked. A cached answer holds only while it stays the same. */
export async function maskingStamp(ledger: Ledger): Promise<string> {
  await caughtUp(ledger);
  const { latest } = await relabelledTrajectories(ledger);
  return `${ledger.head.governance.version} ${await erasureStamp(ledger)} ${latest}`;
}
