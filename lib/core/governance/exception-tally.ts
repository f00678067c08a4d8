// An exception is counted ground by ground, since each may name its own people.
import type { ExceptionBody } from "../records/motion.ts";
import type { Policy } from "../records/policy.ts";
import type { MotionRecord, VoteRecord } from "../records/record.ts";
import type { Ground } from "../records/standing.ts";
import { answerersOf, groundsOf, mayAnswer, type Panel, panelFor, requirementOf } from "./answerers.ts";
import type { Count, Motion } from "./state.ts";

export interface GroundTally {
  ground: Ground;
  needed: number;
  /** All who may answer it, those of them who have approved, and those who have yet to vote. */
  answerers: string[];
  approvedBy: string[];
  undecided: string[];
}

type Asked = Pick<MotionRecord, "body" | "proposer">;

/** An exception's body, with the listed agent that it belongs to. */
export function requestOf({ body, proposer }: Asked): ExceptionBody & { listed: string } {
  if (body.kind !== "exception" || !("agent" in proposer)) throw new TypeError("The motion is no exception.");
  return { ...body, listed: proposer.agent };
}

export function panelOf(asked: Asked, policy: Policy, now: number): Panel {
  const { listed, owner } = requestOf(asked);
  return panelFor(policy, { agent: listed, owner }, now);
}

/** May they answer any of its grounds? */
export function mayAnswerAny(asked: Asked, panel: Panel, id: string, key?: string): boolean {
  return groundsOf(requestOf(asked)).some((ground) => mayAnswer(requirementOf(ground, panel.policy), panel, id, key));
}

/** The votes that count: each voter's latest, of those whose key may still answer. */
export function answersTo({ record, votes }: Motion, policy: Policy, now: number): VoteRecord[] {
  const panel = panelOf(record, policy, now);
  const counting = votes.filter(({ authority, key }) => mayAnswerAny(record, panel, authority, key));
  return [...new Map(counting.map((vote) => [vote.authority, vote])).values()];
}

export function groundTallies(motion: Motion, policy: Policy, now: number): GroundTally[] {
  const panel = panelOf(motion.record, policy, now);
  const votes = answersTo(motion, policy, now);
  return groundsOf(requestOf(motion.record)).map((ground, at) => {
    const requirement = requirementOf(ground, policy);
    const answerers = answerersOf(requirement, panel);
    const approvedBy = votes
      .filter(({ vote, authority, key }) => vote === "approve" && mayAnswer(requirement, panel, authority, key))
      .map(({ authority }) => authority);
    const undecided = answerers.filter((id) => !votes.some(({ authority }) => authority === id));
    // A lowered number helps no open exception.
    const needed = Math.max(requirement.approvals, motion.quorums?.[at] ?? 0);
    return { ground, needed, answerers, approvedBy, undecided };
  });
}

function missing({ needed, approvedBy }: GroundTally): number {
  return Math.max(0, needed - approvedBy.length);
}

/** `needed` is the fewest that it can take in all: grounds that share no voter each need their own. */
export function tallyOfGrounds(motion: Motion, policy: Policy, now: number): Count & { undecided: string[] } {
  const tallies = groundTallies(motion, policy, now);
  const approvals = new Set(tallies.flatMap(({ approvedBy }) => approvedBy)).size;
  const unmet = tallies.filter((tally) => missing(tally) > 0);
  const counted = new Set<string>();
  let needed = approvals;
  for (const tally of unmet.toSorted((a, b) => missing(b) - missing(a))) {
    if (tally.undecided.some((id) => counted.has(id))) continue;
    for (const id of tally.undecided) counted.add(id);
    needed += missing(tally);
  }
  return { approvals, needed, undecided: [...new Set(unmet.flatMap(({ undecided }) => undecided))] };
}

/** What a vote decides for an exception, which already holds it. */
export function exceptionOutcome(motion: Motion, policy: Policy, vote: VoteRecord): VoteRecord["outcome"] {
  if (vote.text !== undefined) return "rejected";
  const tallies = groundTallies(motion, policy, Date.parse(vote.time));
  if (tallies.every((tally) => missing(tally) === 0)) return "ratified";
  // A rejection blocks the action, so it takes a no. An exception of semantics 1 is counted as it was.
  const mayReject = vote.vote === "reject" || !requestOf(motion.record).grounds;
  return mayReject && tallies.some((tally) => missing(tally) > tally.undecided.length) ? "rejected" : "open";
}
