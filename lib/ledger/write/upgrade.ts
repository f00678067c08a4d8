import { proposeUpgrade } from "../../core/governance/upgrade.ts";
import { LATEST_SEMANTICS } from "../../core/records/semantics.ts";
import type { Ledger } from "../ledger.ts";
import type { Stage } from "./stage.ts";

/** Moves an older ledger to the latest semantics, once, however many processes ask at the same time. */
export async function upgradeLedger(ledger: Ledger): Promise<void> {
  if (ledger.head.governance.semantics.version === LATEST_SEMANTICS.version) return;
  await ledger.transact((attempt) => attempt.stage(stageUpgrade));
}

export function stageUpgrade(stage: Stage): void {
  const { version } = LATEST_SEMANTICS;
  if (stage.governance.semantics.version === version) return;
  stage.toGovernance(proposeUpgrade(stage.governance, version, stage.place("governance")));
}
