import type { StepRecord } from "../../core/records/record.ts";
import { approvalNamed } from "../../core/transitions/exceptions.ts";
import { endIn } from "../../core/transitions/standing.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { countUses, standingUseKey } from "../../ledger/read/standing-rows.ts";
import { unseal } from "../../ledger/read/store.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { type StepLine, stepLineOf } from "../motions/describe-step.ts";
import { locateMotion } from "../motions/locate-motion.ts";
import { maskedSteps } from "../privacy/mask-record.ts";
import { maskedApproval } from "../privacy/mask-request.ts";
import { type ApprovalRow, approvalRow } from "./describe-approval.ts";

const MOST_USES = 50;

/** The standing approval that an exception gave, if it gave one. */
export async function readApproval(ledger: Ledger, id: string, viewer?: string): Promise<ApprovalRow | undefined> {
  const found = await ledger.transact(async (attempt) => {
    const { chain } = await locateMotion(attempt, id);
    if (chain === "governance") return undefined;
    const state = { governance: attempt.governance, trajectory: chain.trajectory };
    const approval = approvalNamed(state, id);
    return approval && { approval, governance: state.governance, end: endIn(state, approval, ledger.now) };
  });
  if (!found) return undefined;
  const uses = (await countUses(ledger.database, [id])).get(id);
  return approvalRow(await maskedApproval(ledger, found.approval), { ...found, now: ledger.now, uses, viewer });
}

/** The latest steps that it admitted, newest first. For more, pass the last one's `index` as `before`. */
export async function usesOfApproval(ledger: Ledger, id: string, before?: number): Promise<StepLine[]> {
  const rows = await ledger.store.rows({ key: standingUseKey(id), to: before, newestFirst: true, limit: MOST_USES });
  const steps = rows.map((row) => unseal(row).record as StepRecord).filter((step) => sees(ledger.sight, step));
  return (await maskedSteps(ledger, steps)).map(stepLineOf);
}
