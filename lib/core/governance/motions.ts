import { listedAgent, type Roster } from "../checks/listed.ts";
import { canonicalJson } from "../crypto/canonical.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { describePath } from "../policy/validate/problem.ts";
import { type PolicyOptions, validatePolicy, credentialsOf } from "../policy/validate/validate.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { applyMergePatch } from "../records/merge-patch.ts";
import { type MotionBody, motionIdAt, type Proposer } from "../records/motion.ts";
import { durationToMilliseconds } from "../records/names.ts";
import { personAt } from "../records/people.ts";
import { type Policy, ratificationOf } from "../records/policy.ts";
import type { MotionRecord, Place, WithdrawalRecord } from "../records/record.ts";
import { addsOwnKey } from "./added-key.ts";
import { groundsOf, requirementOf } from "./answerers.ts";
import { assertLiveCredential } from "./dead-credential.ts";
import { enrolledReturns, withoutEnrolledReturns } from "./enrolled.ts";
import { assertErasableSubject } from "./erasure.ts";
import { assertSoundRecovery } from "./halts.ts";
import { assertReleasable } from "./holds.ts";
import { onlyRemovesAuthority } from "./removal.ts";
import { type Governance, type Motion, rosterAt, semanticsAt } from "./state.ts";
import { tallyOf } from "./tally.ts";

export type MotionProposal = Pick<MotionRecord, "body" | "proposer" | "text" | "clock">;

/** What a vote signs: this motion, on this ledger, made on this version of the policy. */
export function motionDigest(ledger: string, motion: MotionProposal & { id: string; version: number }): string {
  const { id, version, body, proposer, text } = motion;
  return sha256Hex(canonicalJson({ ledger, version, id, body, proposer, text }));
}

/** The policy that a motion would put in force, or undefined if it leaves the policy alone. */
export function policyAfter(policy: Policy, body: MotionBody): Policy | undefined {
  if (body.kind === "amendment") {
    return applyMergePatch(JSON.parse(JSON.stringify(policy)), withoutEnrolledReturns(policy, body.patch)) as Policy;
  }
  if (body.kind !== "revocation" || !("rule" in body.target)) return undefined;
  const { rule } = body.target;
  return { ...policy, rules: Object.fromEntries(Object.entries(policy.rules ?? {}).filter(([id]) => id !== rule)) };
}

function mayPropose(roster: Roster, proposer: Proposer, now: number): boolean {
  const { policy } = roster;
  if ("agent" in proposer) return listedAgent(roster, proposer.agent) !== undefined;
  const { person } = proposer;
  const access = personAt(policy, person, now)?.access;
  return own(policy.authorities, person) !== undefined || access === "reviewer" || access === "approver";
}

export function assertSoundBody(policy: Policy, body: MotionBody, options: PolicyOptions): void {
  if (body.kind === "amendment") validatePolicy(policyAfter(policy, body), { ...options, amends: policy });
  if (body.kind === "revocation" && "rule" in body.target && !own(policy.rules, body.target.rule)) {
    throw new HoldfastError("invalid", `The policy has no rule ${body.target.rule}.`);
  }
}

/** What validation cannot see, as it reads only the policy. */
function assertSparesEnrolled(governance: Governance, body: MotionBody & { kind: "amendment" }): void {
  const { policy, enrolled, credentials } = governance;
  const stranger = enrolledReturns(policy, body.patch).find((id) => !enrolled.has(id));
  if (stranger !== undefined) throw new HoldfastError("invalid", `No agent ${stranger} was enrolled on this ledger.`);
  if (credentials.size === 0) return;
  const listed = new Set([...credentialsOf(policy)].map(([, credential]) => credential));
  for (const [path, credential] of credentialsOf(policyAfter(policy, body)!)) {
    if (!credentials.has(credential) || listed.has(credential)) continue;
    throw new HoldfastError("invalid", `${describePath(path)} is the key or token of an enrolled agent.`);
  }
}

export function proposeMotion(governance: Governance, proposal: MotionProposal, place: Place): MotionRecord {
  const { body, proposer, text, clock } = proposal;
  const now = Date.parse(place.time);
  const isOwnKey = governance.semantics.invitations && addsOwnKey(governance.policy, proposal, now);
  if (!isOwnKey && !mayPropose(governance, proposer, now)) {
    throw new HoldfastError("forbidden", "Only a listed agent, an authority or a reviewer may propose a motion.");
  }
  assertSoundBody(governance.policy, body, { needsAuthorities: true, semantics: governance.semantics });
  if ("agent" in proposer) assertLiveCredential(governance, proposer.agent, place.time);
  if (body.kind === "amendment") assertSparesEnrolled(governance, body);
  if (body.kind === "release") {
    if ("agent" in proposer) throw new HoldfastError("forbidden", "Only a person may propose to release a hold.");
    assertReleasable(governance, body.hold);
  }
  assertErasableSubject(governance, body);
  if (body.kind === "recovery") {
    // Otherwise a revoked agent could withdraw the motion again and again, and discard its votes.
    if ("agent" in proposer) throw new HoldfastError("forbidden", "Only a person may propose a recovery.");
    assertSoundRecovery(governance, body, place);
  }
  if (clock !== undefined && !(governance.semantics.halts && clock > place.time)) {
    throw new HoldfastError("invalid", "A motion notes a command's clock only where it is ahead of the ledger's time.");
  }
  const motion = defined({ id: motionIdAt(place.index), version: governance.version, body, proposer, text, clock });
  return { ...place, kind: "motion", ...motion, digest: motionDigest(governance.ledger, motion) };
}

export function openMotion(governance: Governance, record: MotionRecord): Motion {
  const roster = rosterAt(governance, record);
  const { policy } = roster;
  const grounds = record.body.kind === "exception" ? groundsOf(record.body) : undefined;
  const quorums = grounds?.map((ground) => requirementOf(ground, policy).approvals);
  return {
    record,
    quorum: quorums ? Math.max(...quorums) : ratificationOf(policy).quorum,
    quorums,
    owner: "agent" in record.proposer ? listedAgent(roster, record.proposer.agent)?.owner : undefined,
    isRemoval:
      record.body.kind === "amendment" &&
      semanticsAt(governance, record.index).removals &&
      onlyRemovesAuthority(policy, record.body.patch),
    expires: Date.parse(record.clock ?? record.time) + durationToMilliseconds(ratificationOf(policy).expires),
    votes: [],
    suspends: false,
  };
}

export function assertOpen(motion: Motion, policy: Policy, time: string): void {
  const { status } = tallyOf(motion, policy, Date.parse(time));
  if (status !== "open") throw new HoldfastError("closed", `Motion ${motion.record.id} is already ${status}.`);
}

export function proposeWithdrawal(policy: Policy, motion: Motion, by: Proposer, place: Place): WithdrawalRecord {
  if (canonicalJson(by) !== canonicalJson(motion.record.proposer)) {
    throw new HoldfastError("forbidden", "Only its proposer may withdraw a motion.");
  }
  assertOpen(motion, policy, place.time);
  if (motion.suspends) throw new HoldfastError("forbidden", "A stop that is in force is lifted only by rejecting it.");
  return { ...place, kind: "withdrawal", motion: motion.record.id, by };
}

export function closeMotion(
  motion: Motion,
  policy: Policy,
  status: NonNullable<Motion["closed"]>["status"],
  { index, time }: Place,
): Motion {
  const { approvals, needed } = tallyOf(motion, policy, Date.parse(time));
  return { ...motion, closed: { status, index, time, approvals, needed } };
}
