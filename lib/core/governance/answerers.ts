// Who may answer an exception, and how many of them it takes.
import { ENROLLED_ID } from "../records/enrolment.ts";
import { own } from "../records/json.ts";
import type { ExceptionBody } from "../records/motion.ts";
import { keysOf, personAt } from "../records/people.ts";
import { type Person, type Policy, ratificationOf } from "../records/policy.ts";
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
  /** That agent's. Absent where the question is about no agent in particular. */
  teams?: readonly string[];
  now: number;
}

export type Signer = Pick<VoteRecord, "authority" | "key">;

/** An exception of semantics 1 states no grounds, and takes what any escalation does. */
export function groundsOf({ grounds }: ExceptionBody): Ground[] {
  return grounds ?? [{ code: "forbidden" }];
}

/** `agent` is the listed one. The policy has the last word on whose it is. */
export function panelFor(policy: Policy, asker: { agent: string; owner?: string }, now: number): Panel {
  const written = own(policy.agents, asker.agent);
  const { owner } = written ?? asker;
  const isEnrolled = !written && ENROLLED_ID.test(asker.agent);
  const teams = isEnrolled ? own(policy.people, owner ?? "")?.teams : written?.team && [written.team];
  return { policy, owner, teams: teams || [], now };
}

/** Unless a rule names them, an approver answers only what they may see. */
function isWithinLimits({ teams, period }: Person, id: string, { owner, teams: ofAgent, now }: Panel): boolean {
  if (period && (now < Date.parse(period.from) || now >= Date.parse(period.to))) return false;
  return !teams || !ofAgent || id === owner || ofAgent.some((team) => teams.includes(team));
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
export function mayAnswer(requirement: Requirement, panel: Panel, id: string, key?: string): boolean {
  const { policy, owner, now } = panel;
  if (key !== undefined && !keysOf(policy, id, now).includes(key)) return false;
  const authority = own(policy.authorities, id);
  const isAuthority = authority !== undefined && (key === undefined || authority.keys.includes(key));
  const person = personAt(policy, id, now);
  if (!isAuthority && !person) return false;
  if (id === owner && requirement.ownerApproves) return true;
  if (requirement.approvers && !requirement.approvers.includes(id)) return false;
  if (isAuthority) return true;
  if (person?.access !== "approver" || (id === owner && !ratificationOf(policy).selfApproval)) return false;
  return requirement.approvers !== undefined || isWithinLimits(person, id, panel);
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
