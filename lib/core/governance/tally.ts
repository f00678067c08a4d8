import { own } from "../records/json.ts";
import type { MotionBody, MotionStatus } from "../records/motion.ts";
import { type Policy, ratificationOf } from "../records/policy.ts";
import type { VoteRecord } from "../records/record.ts";
import { answersTo, tallyOfGrounds } from "./exception-tally.ts";
import type { Count, Motion } from "./state.ts";

export interface Tally extends Count {
  status: MotionStatus;
  /** Those who may still vote. */
  undecided: string[];
}

/** A revocation of an agent, a grant or everything. It only takes authority away. */
export function isStop(body: MotionBody): boolean {
  return body.kind === "revocation" && !("rule" in body.target);
}

/** The authorities who may not vote because the motion is their own, or their agent's. */
export function recusedFrom({ record: { body, proposer }, owner, isRemoval }: Motion, policy: Policy): string[] {
  if (ratificationOf(policy).selfApproval || body.kind === "exception" || isStop(body)) return [];
  // The gate drafts it, and it may take every authority who is left to pass it.
  if (body.kind === "recovery") return [];
  if ("agent" in proposer) return [owner, own(policy.agents, proposer.agent)?.owner].filter((id) => id !== undefined);
  const sections = body.kind === "amendment" ? Object.keys(body.patch) : [];
  return isRemoval || sections.join() === "authorities" ? [] : [proposer.person];
}

/**
 * A vote counts only while its voter is eligible and still holds the key that signed it. `now` matters only for an
 * exception, whose voters may have end dates.
 */
export function countingVotes(motion: Motion, policy: Policy, now: number = lastEventOf(motion)): VoteRecord[] {
  if (motion.record.body.kind === "exception") return answersTo(motion, policy, now);
  const recused = recusedFrom(motion, policy);
  const standing = motion.votes.filter(
    ({ authority, key }) => own(policy.authorities, authority)?.keys.includes(key) && !recused.includes(authority),
  );
  // A key that is removed and later restored must not give its holder a second vote.
  return [...new Map(standing.map((vote) => [vote.authority, vote])).values()];
}

function lastEventOf({ closed, votes, record }: Motion): number {
  return Date.parse((closed ?? votes.at(-1) ?? record).time);
}

export function tallyOf(motion: Motion, policy: Policy, now: number): Tally {
  if (motion.closed) {
    const { status, approvals, needed } = motion.closed;
    return { status, approvals, needed, undecided: [] };
  }
  const isExpired = !motion.suspends && now >= motion.expires;
  if (motion.record.body.kind === "exception") {
    const count = tallyOfGrounds(motion, policy, now);
    return isExpired ? { ...count, status: "expired", undecided: [] } : { ...count, status: "open" };
  }
  const votes = countingVotes(motion, policy, now);
  const out = [...recusedFrom(motion, policy), ...votes.map(({ authority }) => authority)];
  const current = ratificationOf(policy).quorum;
  return {
    status: isExpired ? "expired" : "open",
    approvals: votes.filter(({ vote }) => vote === "approve").length,
    // A lowered quorum helps no open motion, save a stop: that never expires, so it must stay decidable.
    needed: motion.suspends ? current : Math.max(motion.quorum, current),
    undecided: isExpired ? [] : Object.keys(policy.authorities ?? {}).filter((id) => !out.includes(id)),
  };
}

export function statusAfterVote({ approvals, needed, undecided }: Tally): VoteRecord["outcome"] {
  if (approvals >= needed) return "ratified";
  return approvals + undecided.length < needed ? "rejected" : "open";
}
