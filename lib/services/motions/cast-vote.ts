import { assertNotLapsed } from "../../core/transitions/exception-lapse.ts";
import { assertOpen, proposeWithdrawal } from "../../core/governance/motions.ts";
import { type Ballot, reasonHash } from "../../authoring/ballot.ts";
import { standingEnd } from "../../core/governance/standing-end.ts";
import { narrowestTerms } from "../../core/governance/standing-terms.ts";
import { approvalFrom, givenBy, proposeStanding } from "../../core/governance/standing.ts";
import type { Motion } from "../../core/governance/state.ts";
import { proposeVote } from "../../core/governance/votes.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import { standingKeyOf } from "../../ledger/read/standing-rows.ts";
import type { Stage } from "../../ledger/write/stage.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertMayRatify, loadObstacles } from "../retention/find-obstacles.ts";
import { withSubjectSettled } from "../subjects/settle-trajectories.ts";
import { assertNoStopToJoin } from "./join-stop.ts";
import { answerOf, locateMotion, type MotionAnswer } from "./locate-motion.ts";
import { assertMotionInSight } from "./motions-in-sight.ts";
import { assertGateKeyHeld, type Caller, proposerOf } from "./propose-motion.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import { RetryTransaction } from "../../ledger/write/draft.ts";
import { textsNamingSubject, textsQuoting } from "../privacy/screen-texts.ts";

/** Counts a signed vote. A motion that it ratifies takes effect in the same commit. */
export async function castVote(ledger: Ledger, id: string, ballot: Ballot): Promise<MotionAnswer> {
  const { reason, salt } = ballot;
  if ((reason === undefined) !== (salt === undefined)) {
    throw new HoldfastError("invalid", "A ballot has a salt exactly when it has a reason.");
  }
  const payload = reason !== undefined && salt !== undefined ? { salt, text: reason } : undefined;
  const signed = { ...ballot, text: reasonHash(ballot) };
  await assertMotionInSight(ledger, id);
  return ledger.transact(async (attempt) => {
    const { chain, current, lapse } = await locateMotion(attempt, id);
    const count = (stage: Stage, erases: string[] | undefined, quoting: number[]): MotionAnswer => {
      const record = proposeVote(
        stage.governance,
        current(stage.governance),
        { ...signed, erases },
        stage.place(chain),
      );
      // With no server running the ledger's time stands still, and the command's own clock has to show the expiry.
      assertOpen(current(stage.governance), stage.governance.policy, new Date(stage.now).toISOString());
      assertNotLapsed(id, lapse(stage.governance, stage.now));
      assertNoStopToJoin(stage.governance, current(stage.governance), record);
      if (chain === "governance") stage.toGovernance(record);
      else {
        stage.toTrajectory(chain, record, { payload });
        stageStanding(stage, chain, current(stage.governance));
      }
      stage.destroy(quoting);
      assertGateKeyHeld(ledger, stage.governance.gateKey);
      return answerOf(stage.governance, current(stage.governance), stage.now);
    };
    const wouldRatify = (stage: Stage): boolean =>
      proposeVote(stage.governance, current(stage.governance), signed, stage.place(chain)).outcome === "ratified";
    const { body } = current(attempt.governance).record;
    return withSubjectSettled(attempt, body, async (erases) => {
      const mayErase = ballot.vote === "approve" && body.kind === "erasure";
      // Not for a ballot that would be refused, which anybody can send.
      const decides = mayErase && attempt.stage((stage) => wouldRatify(stage));
      const findObstacles = decides ? await loadObstacles(ledger, attempt, { body, erases }) : undefined;
      const quoting = decides ? await textsQuoting(ledger, erasedBy(body, { erases })) : [];
      const naming = decides && erases ? await textsNamingSubject(ledger, erases) : [];
      return attempt.stage((stage) => {
        // Another vote came in between, and made this the deciding one.
        if (mayErase && !decides && wouldRatify(stage)) throw new RetryTransaction();
        if (findObstacles && wouldRatify(stage)) assertMayRatify(findObstacles(stage));
        return count(stage, erases, [...new Set([...quoting, ...naming])]);
      });
    });
  });
}

/** Records the standing approval that a vote has just given, unless it is over before it begins. */
function stageStanding(stage: Stage, loaded: LoadedTrajectory, motion: Motion): void {
  const { governance } = stage;
  const given = givenBy(governance, motion);
  if (!given) return;
  const isForProject = narrowestTerms(given.approvals)?.reach === "project";
  const place = stage.place(isForProject ? "governance" : loaded);
  if (standingEnd(approvalFrom({ ...given, ...place }), governance, stage.time)) return;
  const record = proposeStanding(governance, given, place);
  if (isForProject) stage.toGovernance(record);
  else stage.toTrajectory(loaded, record, { key: standingKeyOf(record) });
}

export async function withdrawMotion(ledger: Ledger, id: string, caller: Caller): Promise<MotionAnswer> {
  await assertMotionInSight(ledger, id);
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
