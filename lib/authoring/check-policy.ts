import { problemAt, type Problem } from "../core/policy/validate/problem.ts";
import { policyProblems } from "../core/policy/validate/validate.ts";
import { isHoldfastError } from "../core/records/errors.ts";
import { type Policy, ratificationOf } from "../core/records/policy.ts";
import { emptyTeams, unseenRequests } from "./meaning/teams.ts";
import { markIn, markLinesIn, sparedIn } from "./yaml/mark.ts";
import { parseYamlWithPlaces, type PlacedProblem, placeProblems } from "./yaml/places.ts";

export interface PolicyCheck {
  errors: PlacedProblem[];
  /** What a ledger would take, and its author may not have meant. */
  warnings: PlacedProblem[];
}

function warningsOf(policy: Policy, now: number): Problem[] {
  const { authorities = {}, people = {}, roles = {}, agents = {}, enrolment = {}, rules = {} } = policy;
  const { quorum, selfApproval } = ratificationOf(policy);
  const hasVoters = Object.keys(authorities).length > 0;
  const usedRoles = new Set([...Object.values(agents).map(({ role }) => role), ...Object.keys(enrolment)]);
  const ended = (section: string, table: Record<string, { until?: string }>, message: string): Problem[] =>
    Object.entries(table).flatMap(([id, { until }]) =>
      problemAt([section, id, "until"], until !== undefined && Date.parse(until) <= now && message),
    );
  return [
    ...problemAt(["authorities"], !hasVoters && "there are none, so this can serve a scenario but not a ledger"),
    ...problemAt(
      ["ratification", "selfApproval"],
      hasVoters && quorum === 1 && selfApproval && "with a quorum of 1, one person can change the policy alone",
    ),
    ...ended("rules", rules, "this date has passed, so the rule does nothing"),
    ...ended("people", people, "this date has passed, so they have no access"),
    ...emptyTeams(policy).flatMap(({ person, team }) =>
      problemAt(["people", person, "teams"], `no agent has the team ${team}: check its spelling`),
    ),
    ...unseenRequests(policy).flatMap(({ path, sentence }) => problemAt(path, `t${sentence.slice(1, -1)}`)),
    ...Object.entries(people).flatMap(([id, { teams }]) =>
      problemAt(
        ["people", id, "teams"],
        teams?.length === 0 && "with an empty list they see only their own agents: leave it out to show them all",
      ),
    ),
    ...Object.keys(roles).flatMap((id) =>
      problemAt(["roles", id], hasVoters && !usedRoles.has(id) && "no agent has this role, and none can enrol with it"),
    ),
    ...Object.entries(agents).flatMap(([id, { mode }]) =>
      problemAt(
        ["agents", id, "mode"],
        mode === "observe" && "the agent is only observed, so nothing that it does is stopped",
      ),
    ),
  ];
}

function markProblems(text: string): PlacedProblem[] {
  try {
    markIn(text, "");
    return [];
  } catch (error) {
    if (!isHoldfastError(error)) throw error;
    return error.details.problems as PlacedProblem[];
  }
}

/** All that can be said of a policy's text without its ledger. */
export function checkPolicyText(text: string, now: number): PolicyCheck {
  const yaml = parseYamlWithPlaces(text);
  if (yaml.problems.length > 0) return { errors: yaml.problems, warnings: [] };
  const policy = (yaml.value ?? {}) as Policy;
  // A copy of a ledger's policy needs people who can amend it. A scenario's does not.
  const needsAuthorities = markLinesIn(text).length > 0;
  const problems = policyProblems(policy, { needsAuthorities });
  const isSpared = sparedIn(text);
  // Only the checks that a ledger applies to written entries alone can be spared.
  const always = problems.some(isSpared) ? policyProblems(policy, { needsAuthorities, amends: policy }) : [];
  const errors = always.length > 0 ? problems : problems.filter((problem) => !isSpared(problem));
  return {
    errors: [...markProblems(text), ...placeProblems(yaml, errors)],
    warnings: errors.length > 0 ? [] : placeProblems(yaml, [...problems, ...warningsOf(policy, now)]),
  };
}
