import { canonicalJson } from "../crypto/canonical.ts";
import { own } from "../records/json.ts";
import { indexOfMotion } from "../records/motion.ts";
import { isPresent } from "../records/people.ts";
import type { Policy } from "../records/policy.ts";
import type { Ground } from "../records/standing.ts";
import { groundsOf, isMetBy, requirementOf } from "./answerers.ts";
import { panelOf, requestOf } from "./exception-tally.ts";
import type { StandingApproval } from "./standing-index.ts";
import { type Governance, type PolicyVersion, versionBefore, versionOf } from "./state.ts";

/** Why a standing approval is over, each with its words for people. */
export const END_CLAUSES = {
  retracted: "it was taken back",
  expired: "its time ran out",
  agent_revoked: "its agent was revoked, or removed from the policy",
  recovered: "a recovery ended every approval given before it",
  rule_changed: "a rule that it waives has changed",
  signers_gone: "those who signed it could no longer give it",
  owner_left: "its agent's owner has left",
} as const;
export type StandingEnd = keyof typeof END_CLAUSES;

/** A rule's sentence may be reworded. */
export function haveRulesChanged(grounds: Ground[], before: Policy, after: Policy): boolean {
  const logicIn = ({ rules }: Policy, id: string): string => canonicalJson({ ...own(rules, id), text: undefined });
  return grounds.some(
    ({ rule, ofTask }) => rule !== undefined && !ofTask && logicIn(before, rule) !== logicIn(after, rule),
  );
}

function endByPeople({ motion, signers }: StandingApproval, policy: Policy, now: number): StandingEnd | undefined {
  const panel = panelOf(motion, policy, now);
  const request = requestOf(motion);
  if (!groundsOf(request).every((ground) => isMetBy(signers, requirementOf(ground, policy), panel)))
    return "signers_gone";
  return request.owner !== undefined && !isPresent(policy, request.owner, now) ? "owner_left" : undefined;
}

/** The last policy version that each approval is known to have outlived. It only saves work. */
const outlived = new WeakMap<StandingApproval, PolicyVersion>();

/** An end is final, so a rule that is changed back, or a key that is listed again, revives nothing. */
function endByVersions(approval: StandingApproval, governance: Governance): StandingEnd | undefined {
  const { history, before: past = Infinity } = governance;
  const known = outlived.get(approval);
  const from = known && history[known.version - 1] === known ? known : versionBefore(governance, approval.index);
  const grounds = groundsOf(requestOf(approval.motion));
  let before = from;
  for (const after of history.slice(from.version)) {
    if (after.index >= past) break;
    const now = Date.parse(after.time);
    if (haveRulesChanged(grounds, before.policy, after.policy)) return "rule_changed";
    const end = endByPeople(approval, before.policy, now) ?? endByPeople(approval, after.policy, now);
    if (end) return end;
    outlived.set(approval, (before = after));
  }
  return undefined;
}

/** One for a trajectory also ends when its exception lapses. A look back reads no record from `governance.before` on. */
export function standingEnd(approval: StandingApproval, governance: Governance, now: number): StandingEnd | undefined {
  const { motion, agent, terms, retraction } = approval;
  const { revocations, recoveries, policy, before = Infinity } = governance;
  const opened = indexOfMotion(motion.id) ?? 0;
  if (retraction && retraction.index < before) return "retracted";
  if (opened < (recoveries.findLast(({ index }) => index < before)?.index ?? 0)) return "recovered";
  if (opened < Math.max(revocations.allBefore, revocations.grantsBefore.get(agent) ?? 0)) return "agent_revoked";
  if (now >= Date.parse(terms.until)) return "expired";
  // A preview's policy is in no version.
  if (haveRulesChanged(groundsOf(requestOf(motion)), versionOf(governance, motion.version).policy, policy)) {
    return "rule_changed";
  }
  return endByVersions(approval, governance) ?? endByPeople(approval, policy, now);
}
