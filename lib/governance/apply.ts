import { HoldfastError } from "../records/errors.ts";
import type { HaltRecord, MotionRecord, UpgradeRecord, VoteRecord, WithdrawalRecord } from "../records/record.ts";
import { enact, supersede } from "./enact.ts";
import { closeMotion, openMotion } from "./motions.ts";
import { type Governance, type Motion, versionOf } from "./state.ts";
import { countingVotes } from "./tally.ts";
import { applyUpgrade } from "./upgrade.ts";
import { applyVote } from "./votes.ts";

export type MotionEvent = MotionRecord | VoteRecord | WithdrawalRecord;
/** Any record of the governance chain after the first. */
export type GovernanceEvent = MotionEvent | UpgradeRecord | HaltRecord;

export function motionNamed(motions: ReadonlyMap<string, Motion>, id: string): Motion {
  const motion = motions.get(id);
  if (!motion) throw new HoldfastError("not_found", `There is no motion ${id}.`);
  return motion;
}

/** The motion as a record leaves it, under the policy in force at that record. */
export function motionAfter(governance: Governance, motions: ReadonlyMap<string, Motion>, record: MotionEvent): Motion {
  if (record.kind === "motion") return openMotion(record, versionOf(governance, record.version).policy);
  const { policy } = governance.history.findLast(({ index }) => index < record.index) ?? governance;
  const motion = motionNamed(motions, record.motion);
  return record.kind === "vote" ? applyVote(policy, motion, record) : closeMotion(motion, policy, "withdrawn", record);
}

/** Folds one record of the governance chain. `root` is the chain's root after it. */
export function applyToGovernance(before: Governance, record: GovernanceEvent, root: string): Governance {
  if (record.kind === "upgrade") return { ...applyUpgrade(before, record), root };
  if (record.kind === "halt") {
    // An open recovery was drafted for a smaller loss.
    const motions = supersede(before, record, (motion) => motion.record.body.kind === "recovery");
    return { ...before, root, motions, halts: [...before.halts, record] };
  }
  const motion = motionAfter(before, before.motions, record);
  const motions = new Map(before.motions).set(motion.record.id, motion);
  const suspended = [...motions.values()].flatMap(({ suspends, closed, record: { body } }) =>
    suspends && !closed && body.kind === "revocation" ? [body.target] : [],
  );
  const after = { ...before, root, motions, revocations: { ...before.revocations, suspended } };
  if (record.kind !== "vote" || record.outcome !== "ratified") return after;
  const approvals = countingVotes(motion, before.policy).filter(({ vote }) => vote === "approve");
  const ratifiedBy = approvals.map(({ authority }) => authority);
  return enact(after, { body: motion.record.body, place: record, motion: motion.record.id, ratifiedBy });
}
