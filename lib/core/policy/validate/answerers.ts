// The parts of a policy that say who answers an exception.
import { canonicalJson } from "../../crypto/canonical.ts";
import { own } from "../../records/json.ts";
import { type Person, type Policy, ratificationOf, type Role, type Rule } from "../../records/policy.ts";
import type { Semantics } from "../../records/semantics.ts";
import { eachEntry, eachItem } from "./parts.ts";
import { type Problem, problemAt, within } from "./problem.ts";

const ANSWER_FIELDS = ["approvals", "approvers", "ownerApproves"] as const;

function refuseEach<Entry extends object>(
  entry: Entry,
  fields: readonly (keyof Entry & string)[],
  why: string,
): Problem[] {
  return fields.flatMap((field: keyof Entry & string): Problem[] =>
    problemAt([field], entry[field] !== undefined && why),
  );
}

export function taskAnswerProblems(rule: Rule): Problem[] {
  return refuseEach(rule, ANSWER_FIELDS, "is not allowed: only the policy says who answers");
}

function laterMembers(policy: Policy): Problem[] {
  const why = "needs semantics 2";
  return [
    ...eachEntry("people", policy.people, (person: Person): Problem[] => [
      ...refuseEach(person, ["keys", "until", "teams", "period"], why),
      ...problemAt(["access"], person.access === "approver" && why),
    ]),
    ...eachEntry("roles", policy.roles, (role: Role): Problem[] => refuseEach(role, ["ownerApproves"], why)),
    ...eachEntry("agents", policy.agents, (agent: { team?: string }): Problem[] => refuseEach(agent, ["team"], why)),
    ...eachEntry("rules", policy.rules, (rule: Rule): Problem[] => refuseEach(rule, ANSWER_FIELDS, why)),
  ];
}

function ruleProblems(rule: Rule, policy: Policy): Problem[] {
  if (rule.kind !== "escalation" || rule.permit !== undefined) {
    return refuseEach(
      rule,
      ANSWER_FIELDS,
      "is only for a rule that asks a person: add kind: escalation, or leave it out",
    );
  }
  const everyone = Object.keys({ ...policy.authorities, ...policy.people });
  // A scenario's policy, or one that is yet to be founded, need list nobody.
  if (!Object.keys(policy.authorities ?? {}).length || (rule.approvals ?? rule.approvers) === undefined) return [];
  const mayAnswer = (id: string): boolean =>
    own(policy.authorities, id) !== undefined || own(policy.people, id)?.access === "approver";
  const unfit = eachItem("approvers", rule.approvers, (id: string): string | undefined => {
    if (mayAnswer(id)) return undefined;
    return everyone.includes(id)
      ? `${id} could not answer: give them the access approver`
      : `${id.includes("@") ? "this" : id} is neither an authority nor one of the people`;
  });
  if (unfit.length > 0) return unfit;
  const named = new Set(rule.approvers ?? everyone.filter(mayAnswer)).size;
  const most = Math.min(everyone.length, named + (rule.ownerApproves ? 1 : 0));
  const needed = rule.approvals ?? ratificationOf(policy).exceptionQuorum;
  const [field, source] = rule.approvals === undefined ? ["approvers", " (the exceptionQuorum)"] : ["approvals", ""];
  const few = `only ${most} ${most === 1 ? "person" : "people"} could answer`;
  return problemAt([field], needed > most && `${needed} approvals${source} cannot be had: ${few}`);
}

/** A rule that still reads as it does in `amends` is spared, so that somebody whom it names can always be removed. */
export function answererProblems(policy: Policy, amends: Policy, semantics: Semantics): Problem[] {
  if (!semantics.approvers) return laterMembers(policy);
  return Object.entries(policy.rules ?? {}).flatMap(([id, rule]: [string, Rule]): Problem[] => {
    if (ANSWER_FIELDS.every((field: keyof Rule): boolean => rule[field] === undefined)) return [];
    const isSpared = canonicalJson(rule) === canonicalJson(own(amends.rules, id) ?? null);
    return isSpared ? [] : within(["rules", id], ruleProblems(rule, policy));
  });
}
