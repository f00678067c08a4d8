import { listed } from "../../lib/authoring/meaning/change.ts";
import type { VoteChoice } from "../../lib/core/records/motion.ts";
import type { MotionView } from "../../lib/services/motions/view-motion.ts";
import { plural } from "../ui/format.ts";

type Counted = Pick<MotionView, "absentees" | "votes" | "suspends"> & {
  motion: Pick<MotionView["motion"], "approvals" | "needed">;
};

/** What stands between an open motion and its ratification. */
export function blockersOf({ motion, absentees, votes }: Counted): string[] {
  const missing = motion.needed - motion.approvals;
  const able = absentees.filter(({ barred }) => !barred).map(({ name }) => name);
  const recusals = absentees.flatMap(({ name, barred }) => (barred ? [`${name} ${barred}, and so cannot vote.`] : []));
  const approvals = plural(missing, motion.approvals > 0 ? "more approval" : "approval");
  if (votes.some(({ again }) => again)) {
    return [`It needs ${approvals} and no voter is left, so a vote may be changed. It holds until then.`, ...recusals];
  }
  if (missing <= 0) return ["The quorum has changed since the last vote. The next vote settles it.", ...recusals];
  if (able.length < missing) return [`It needs ${approvals}, and too few voters are left.`, ...recusals];
  const from = able.length === missing ? listed(able) : `any of ${listed(able)}`;
  return [`It needs ${approvals}, from ${from}.`, ...recusals];
}

/** The votes that this person may sign. */
export function choicesOf({ absentees, votes }: Counted, person: string): VoteChoice[] {
  if (absentees.some(({ id, barred }) => id === person && !barred)) return ["approve", "reject"];
  return votes.find((vote) => vote.authority === person && !vote.void)?.again ?? [];
}

/** Why this person may not vote, or undefined if they may vote. */
export function whyNoVote({ absentees, votes }: Counted, person: string): string | undefined {
  const cast = votes.find((vote) => vote.authority === person && !vote.void);
  if (cast?.again) return undefined;
  if (cast) return `You ${cast.vote === "approve" ? "approved" : "rejected"} it. A vote cannot be changed.`;
  const absentee = absentees.find(({ id }) => id === person);
  if (!absentee) return "Only authorities vote.";
  return absentee.barred && "You cannot vote on this motion.";
}

/** The gate would refuse the next approval, since it would ratify an erasure that must wait. */
export function isApprovalHeld({
  motion,
  obstacles,
}: Pick<Counted, "motion"> & Pick<MotionView, "obstacles">): boolean {
  return obstacles !== undefined && motion.approvals + 1 >= motion.needed;
}

/** What this person's approval would cause, if it does more than add a vote. */
export function approvalConsequence({
  motion,
  suspends,
  stop,
  obstacles,
}: Counted & Pick<MotionView, "stop" | "obstacles">): string | undefined {
  if (isApprovalHeld({ motion, obstacles }))
    return `Your approval would ratify it, so it must wait for ${obstacles?.young ? "the minimum retention" : "the release"}.`;
  if (motion.approvals + 1 >= motion.needed) return "Your approval ratifies it, and it takes effect at once.";
  if (!stop || suspends) return undefined;
  return stop.observed.length > 0
    ? "Your approval puts it in force, but holds up no agent that is only observed."
    : "Your approval suspends its target at once.";
}
