import { assertNotLapsed } from "../../core/transitions/exception-lapse.ts";
import { assertOpen, proposeWithdrawal } from "../../core/governance/motions.ts";
import { type Ballot, proposeVote } from "../../core/governance/votes.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertNoStopToJoin } from "./join-stop.ts";
import { answerOf, locateMotion, type MotionAnswer } from "./locate-motion.ts";
import { assertGateKeyHeld, type Caller, proposerOf } from "./propose-motion.ts";

/** Counts a signed vote. A motion that it ratifies takes effect in the same commit. */
export function castVote(ledger: Ledger, id: string, ballot: Ballot): Promise<MotionAnswer> {
  return ledger.transact(async (attempt) => {
    const { chain, current, lapse } = await locateMotion(attempt, id);
    return attempt.stage((stage) => {
      const record = proposeVote(stage.governance, current(stage.governance), ballot, stage.place(chain));
      // With no server running the ledger's time stands still, and the command's own clock has to show the expiry.
      assertOpen(current(stage.governance), stage.governance.policy, new Date(stage.now).toISOString());
      assertNotLapsed(id, lapse(stage.governance, stage.now));
      assertNoStopToJoin(stage.governance, current(stage.governance), record);
      if (chain === "governance") stage.toGovernance(record);
      else stage.toTrajectory(chain, record);
      assertGateKeyHeld(ledger, stage.governance.gateKey);
      return answerOf(stage.governance, current(stage.governance), stage.now);
    });
  });
}

export function withdrawMotion(ledger: Ledger, id: string, caller: Caller): Promise<MotionAnswer> {
  return ledger.transact(async (attempt) => {
    const { chain, current, lapse } = await locateMotion(attempt, id);
    return attempt.stage((stage) => {
      const { governance } = stage;
      const record = proposeWithdrawal(
        governance.policy,
        current(governance),
        proposerOf(caller, governance),
        stage.place(chain),
      );
      assertNotLapsed(id, lapse(stage.governance, stage.now));
      if (chain === "governance") stage.toGovernance(record);
      else stage.toTrajectory(chain, record);
      return answerOf(stage.governance, current(stage.governance), stage.now);
    });
  });
}
