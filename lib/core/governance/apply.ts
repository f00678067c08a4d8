import { HoldfastError } from "../records/errors.ts";
import type {
  HaltRecord,
  HoldRecord,
  MotionRecord,
  RetractionRecord,
  StandingRecord,
  UpgradeRecord,
  VoteRecord,
  WithdrawalRecord,
} from "../records/record.ts";
import { enact, finalise } from "./enact.ts";
import { applyEnrolmentEvent, type EnrolmentEvent, isEnrolmentEvent } from "./enrolled.ts";
import { withHold, withLostHolds } from "./holds.ts";
import { indexed } from "./motion-index.ts";
import { closeMotion, openMotion } from "./motions.ts";
import { withApproval, withRetraction } from "./standing-index.ts";
import { approvalFrom } from "./standing.ts";
import { type Governance, type Motion, versionBefore } from "./state.ts";
import { stopsWithQuorum, withSuspension } from "./stops.ts";
import { supersede } from "./supersede.ts";
import { countingVotes } from "./tally.ts";
import { applyUpgrade } from "./upgrade.ts";
import { applyVote } from "./votes.ts";

export type MotionEvent = MotionRecord | VoteRecord | WithdrawalRecord;
/** Any record of the governance chain after the first. */
export type GovernanceEvent =
  MotionEvent | UpgradeRecord | HaltRecord | HoldRecord | StandingRecord | RetractionRecord | EnrolmentEvent;

export function motionNamed(motions: ReadonlyMap<string, Motion>, id: string): Motion {
  const motion = motions.get(id);
  if (!motion) throw new HoldfastError("not_found", `There is no motion ${id}.`);
  return motion;
}

/** The motion as a record leaves it, under the policy in force at that record. */
export function motionAfter(governance: Governance, motions: ReadonlyMap<string, Motion>, record: MotionEvent): Motion {
  if (record.kind === "motion") return openMotion(governance, record);
  const { policy } = versionBefore(governance, record.index);
  const motion = motionNamed(motions, record.motion);
  return record.kind === "vote" ? applyVote(policy, motion, record) : closeMotion(motion, policy, "withdrawn", record);
}

/** Folds one record of the governance chain. `root` is the chain's root after it. */
export function applyToGovernance(before: Governance, record: GovernanceEvent, root: string): Governance {
  if (record.kind === "upgrade") {
    const upgraded = { ...applyUpgrade(before, record), root };
    // This only takes authority away. A stop that is short of its quorum stays in force until somebody signs.
    return finalise(upgraded, stopsWithQuorum(upgraded, upgraded.policy), record);
  }
  if (record.kind === "halt") {
    // An open recovery was drafted for a smaller loss.
    const motions = supersede(before, record, (motion) => motion.record.body.kind === "recovery");
    const erased = (record.lost?.erased ?? []).reduce((all, id) => all.with(id), before.revocations.erased);
    return {
      ...before,
      root,
      motions,
      revocations: { ...before.revocations, erased },
      holds: withLostHolds(before.holds, record),
      halts: [...before.halts, record],
    };
  }
  if (record.kind === "hold") return { ...before, root, holds: withHold(before.holds, record) };
  if (record.kind === "standing") {
    return { ...before, root, standing: withApproval(before.standing, approvalFrom(record)) };
  }
  if (record.kind === "retraction") return { ...before, root, standing: withRetraction(before.standing, record) };
  if (isEnrolmentEvent(record)) return { ...applyEnrolmentEvent(before, record), root };
  const motion = motionAfter(before, before.motions, record);
  const after: Governance = {
    ...before,
    root,
    motions: before.motions.with(motion.record.id, motion),
    motionIndex: record.kind === "motion" ? indexed(before.motionIndex, motion) : before.motionIndex,
    revocations: withSuspension(before.revocations, motion),
  };
  if (record.kind !== "vote" || record.outcome !== "ratified") return after;
  const approvals = countingVotes(motion, before.policy).filter(({ vote }) => vote === "approve");
  const ratifiedBy = approvals.map(({ authority }) => authority);
  return enact(after, {
    body: motion.record.body,
    place: record,
    motion: motion.record.id,
    ratifiedBy,
    erases: record.erases,
  });
}
