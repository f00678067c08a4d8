import { proposeRetraction } from "../../core/governance/standing.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { standingKeyOf } from "../../ledger/read/standing-rows.ts";
import { locateMotion } from "../motions/locate-motion.ts";
import { assertMotionInSight } from "../motions/motions-in-sight.ts";
import type { ApprovalRow } from "./describe-approval.ts";
import { readApproval } from "./read-approval.ts";

/** Takes a standing approval back. `person` is whom the caller has authenticated: this needs no signature. */
export async function retractApproval(ledger: Ledger, id: string, person: string): Promise<ApprovalRow> {
  await assertMotionInSight(ledger, id);
  await ledger.transact(async (attempt) => {
    const { chain } = await locateMotion(attempt, id);
    attempt.stage((stage) => {
      const { governance } = stage;
      const act = { motion: id, person };
      if (chain === "governance" || governance.standing.byId.has(id)) {
        const place = stage.place("governance");
        return stage.toGovernance(proposeRetraction(governance, governance.standing.byId.get(id), act, place));
      }
      const record = proposeRetraction(governance, chain.trajectory.standing.byId.get(id), act, stage.place(chain));
      stage.toTrajectory(chain, record, { key: standingKeyOf(record) });
    });
  });
  return (await readApproval(ledger, id, person))!;
}
