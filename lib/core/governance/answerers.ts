// Who may answer an exception, and how many of them it takes.
import { own } from "../records/json.ts";
import type { ExceptionBody } from "../records/motion.ts";
import { keysOf, personAt } from "../records/people.ts";
import { type Policy, ratificationOf } from "../records/policy.ts";
import type { VoteRecord } from "../records/record.ts";
import type { Ground } from "../records/standing.ts";

/** What it takes to lift one finding. */
export interface Requirement {
  approvals: number;
  approvers?: string[];
  ownerApproves: boolean;
}

/** The policy and the moment at which answers are counted, and the person who owns the agent that asks. */
export interface Panel {
  policy: Policy;
  owner: string | undefined;
  now: number;
}

export type Signer = Pick<VoteRecord, "authority" | "key">;

/** An exception of semantics 1 states no grounds, and takes what any escalation does. */
export function groundsOf({ grounds }: ExceptionBody): Ground[] {
  return grounds ?? [{ code: "forbidden" }];
}

/** `agent` is the listed one. The policy has the last word on whose it is. */
export function panelFor(policy: Policy, asker: { agent: string; owner?: string }, now: number): Panel {
  return { policy, owner: (own(policy.agents, asker.agent) ?? asker).owner, now };
}

export function requirementOf({ rule: id, ofTask, roles }: Ground, policy: Policy): Requirement {
  const rule = id === undefined || ofTask ? undefined : own(policy.rules, id);
  // One role that does not say so is enough, as with every other bound.
  const ofRoles = roles?.length && roles.every((role) => own(policy.roles, role)?.ownerApproves);
  return {
    approvals: rule?.approvals ?? ratificationOf(policy).exceptionQuorum,
    approvers: rule?.approvers,
    ownerApproves: Boolean(rule?.ownerApproves ?? ofRoles),
  };
}

/** With a `key`, somebody counts as an authority only if it is one of theirs under `authorities`. */
export function mayAnswer(requirement: Requirement, { policy, owner, now }: Panel, id: string, key?: string): boolean {
  if (key !== undefined && !keysOf(policy, id, now).includes(key)) return false;
  const authority = own(policy.authorities, id);
  const isAuthority = authority !== undefined && (key === undefined || authority.keys.includes(key));
  const person = personAt(policy, id, now);
  if (!isAuthority && !person) return false;
  if (id === owner && requirement.ownerApproves) return true;
  if (requirement.approvers && !requirement.approvers.includes(id)) return false;
  return isAuthority || (person?.access === "approver" && (id !== owner || ratificationOf(policy).selfApproval));
}

/** Authorities first. */
export function answerersOf(requirement: Requirement, panel: Panel): string[] {
  const { authorities, people } = panel.policy;
  return Object.keys({ ...authorities, ...people }).filter((id) => mayAnswer(requirement, panel, id));
}

export function isMetBy(signers: readonly Signer[], requirement: Requirement, panel: Panel): boolean {
  const counting = signers.filter(({ authority, key }) => mayAnswer(requirement, panel, authority, key));
  return new Set(counting.map(({ authority }) => authority)).size >= requirement.approvals;
}
