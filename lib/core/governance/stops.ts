import { targetKey } from "../checks/lapse.ts";
import type { Revocations } from "../checks/state.ts";
import { own } from "../records/json.ts";
import type { MotionBody, StopTarget, VoteChoice } from "../records/motion.ts";
import { type Policy, ratificationOf } from "../records/policy.ts";
import { PersistentSet } from "../records/persistent.ts";
import type { VoteRecord } from "../records/record.ts";
import type { Governance, Motion, OpenStop } from "./state.ts";
import { countingVotes } from "./tally.ts";

type Rules = Pick<Governance, "policy" | "semantics">;

export function stopTargetOf(body: MotionBody): StopTarget | undefined {
  return body.kind === "revocation" && !("rule" in body.target) ? body.target : undefined;
}

/** The stops in force on exactly this target, the earliest first. */
export function stopsOn({ motions, revocations }: Governance, target: StopTarget): Motion[] {
  return [...(revocations.suspended.get(targetKey(target)) ?? [])].map((id) => motions.get(id)!);
}

export function openStops({ motions, revocations }: Governance): OpenStop[] {
  return [...revocations.suspended.values()]
    .flatMap((ids) => [...ids].map((id) => motions.get(id)!.record))
    .sort((first, second) => first.index - second.index)
    .map(({ id, body }) => ({ motion: id, target: stopTargetOf(body)! }));
}

/** Brings the suspensions up to date with one motion. */
export function withSuspension(revocations: Revocations, { record, suspends, closed }: Motion): Revocations {
  const target = stopTargetOf(record.body);
  if (!target || !suspends) return revocations;
  const { suspended } = revocations;
  const key = targetKey(target);
  const before = suspended.get(key) ?? PersistentSet.empty;
  const ids = closed ? before.without(record.id) : before.with(record.id);
  return { ...revocations, suspended: ids.size > 0 ? suspended.with(key, ids) : suspended.without(key) };
}

function approvalsOf(stop: Motion, policy: Policy): number {
  return countingVotes(stop, policy).filter(({ vote }) => vote === "approve").length;
}

/** An authority with no key cannot vote, so a stop must not wait for one. */
function votersLeft(stop: Motion, policy: Policy): number {
  const voted = new Set(countingVotes(stop, policy).map(({ authority }) => authority));
  return Object.entries(policy.authorities ?? {}).filter(([id, { keys }]) => keys.length > 0 && !voted.has(id)).length;
}

/** The stops in force whose approvals are a quorum under `policy`. No further vote is needed, and none may be left. */
export function stopsWithQuorum(governance: Governance, policy: Policy): OpenStop[] {
  if (!governance.semantics.decidableStops) return [];
  const { quorum } = ratificationOf(policy);
  return openStops(governance).filter(({ motion }) => approvalsOf(governance.motions.get(motion)!, policy) >= quorum);
}

/** What a vote decides for a stop in force, which already holds that vote. Only a rejection ever lifts one. */
export function stopOutcome(stop: Motion, policy: Policy, vote: VoteChoice): VoteRecord["outcome"] {
  const { quorum } = ratificationOf(policy);
  const approvals = approvalsOf(stop, policy);
  if (approvals >= quorum) return "ratified";
  return vote === "reject" && approvals + votersLeft(stop, policy) < quorum ? "rejected" : "open";
}

/**
 * How an authority may vote again on a stop in force that has no voter left, as when somebody leaves. Anybody can send
 * a recorded signature a second time, so an old rejection may be repeated only where nobody approves any more.
 */
export function secondVotes({ policy, semantics }: Rules, stop: Motion, authority: string): VoteChoice[] {
  if (!semantics.decidableStops || !stop.suspends || stop.closed) return [];
  if (!own(policy.authorities, authority)?.keys.length || votersLeft(stop, policy) > 0) return [];
  const rejects = (cast: VoteRecord): boolean => cast.authority === authority && cast.vote === "reject";
  const choices: VoteChoice[] = countingVotes(stop, policy).some(rejects) ? ["approve"] : [];
  return stop.votes.some(rejects) && approvalsOf(stop, policy) > 0 ? choices : [...choices, "reject"];
}
