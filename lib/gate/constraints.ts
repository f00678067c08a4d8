import { NAMELESS } from "../core/checks/listed.ts";
import { ruleText } from "../drift/rule-text.ts";
import { redact } from "../extract/labels/redact.ts";
import { semanticsAt, rosterAt } from "../core/governance/state.ts";
import { mayLearn, termsOfLabel } from "../core/checks/flow.ts";
import { boundsOf, listedAgentFor } from "../core/checks/grants.ts";
import { type Grant, projectOf } from "../core/checks/state.ts";
import { overlaps } from "../core/policy/glob/glob.ts";
import { bindsIn } from "../core/policy/rule.ts";
import { audienceAllowed, widerThan } from "../core/policy/scope.ts";
import type { Constraints } from "../core/records/decision.ts";
import { defined } from "../core/records/json.ts";
import type { LabelTerms, Rule } from "../core/records/policy.ts";
import type { StepRecord } from "../core/records/record.ts";
import { type Scope, VERBS } from "../core/records/scope.ts";
import { baselineOf, type TrajectoryContent } from "./content.ts";
import type { GateState } from "./prepare.ts";

/** What a grant hands on, under the policy and the semantics that its step was judged by. */
export function constraintsOf(
  { governance, trajectory, content }: GateState,
  step: StepRecord,
  grant: Grant,
): Constraints {
  const roster = rosterAt(governance, step);
  const { policy } = roster;
  const now = Date.parse(step.time);
  const listed = listedAgentFor(roster, trajectory, { agent: grant.holder, grant: grant.id });
  const names = listed && semanticsAt(governance, step.index).bindsHelpers ? [grant.holder, listed] : [grant.holder];
  const project = projectOf(trajectory, governance.semantics);
  const permitted = governance.enrolled.has(listed ?? "") ? [...names, NAMELESS] : names;
  // The task's own words may name what a label hides from a delegate.
  const safe = (text: string): string => {
    if (!grant.parent) return text;
    const matches = content.labels.matcher(policy).find(text);
    const hidden = matches.filter(
      ({ label }) => !mayLearn(termsOfLabel(policy, trajectory, label), `agent:${grant.holder}`),
    );
    return redact(text, hidden);
  };
  const binding = (rules: Record<string, Rule> = {}): Constraints["rules"] =>
    Object.keys(rules)
      .sort()
      .flatMap((id) => {
        const { permit, kind = "mandatory", until, agents } = rules[id]!;
        const text = ruleText(rules[id]!);
        const isOver = until !== undefined && Date.parse(until) <= now;
        const isNamed = (name: string): boolean => agents?.some((pattern) => overlaps("call", name, pattern)) ?? true;
        const applies = permit === undefined ? names.some(isNamed) : permitted.every(isNamed);
        return isOver || !applies || !bindsIn(rules[id]!, project)
          ? []
          : [{ id, text, kind: permit === undefined ? kind : ("permit" as const) }];
      });
  const ofTask = binding(content.task?.rules).map((rule) => ({ ...rule, text: safe(rule.text) }));
  const labels = [...new Set([...Object.keys(policy.labels ?? {}), ...trajectory.labels.keys()])].sort();
  const scopes = boundsOf(roster, grant).map(({ scope }) => scope);
  return defined({
    scope: scopes.length > 0 ? scopes.reduce(commonScope) : undefined,
    reserved: content.task?.reserved ?? {},
    rules: [...binding(policy.rules), ...ofTask],
    boundaries: boundariesOf(content).map(safe),
    labels: Object.fromEntries(labels.map((label) => [label, commonTerms(termsOfLabel(policy, trajectory, label))])),
  });
}

/** Those that the task declares, and the limiting sentences of its goal. Its rules' texts are handed on as rules. */
function boundariesOf(content: TrajectoryContent): string[] {
  const { boundaries = [], rules = {} } = content.task ?? {};
  const ruleTexts = new Set(Object.values(rules).map(ruleText));
  const found = baselineOf(content)?.boundaries.map(({ text }) => text) ?? [];
  return [...new Set([...boundaries, ...found.filter((text) => !ruleTexts.has(text))])];
}

/** The patterns of either scope that the other covers. Patterns that only partly overlap are left out. */
function commonScope(inner: Scope, outer: Scope): Scope {
  if (widerThan(inner, outer).length === 0) return inner;
  const within = (scope: Scope, other: Scope, verb: keyof Scope): string[] =>
    (scope[verb] ?? []).filter((pattern) => widerThan({ [verb]: [pattern] }, other).length === 0);
  const verbs = VERBS.map(
    (verb) => [verb, [...new Set([...within(inner, outer, verb), ...within(outer, inner, verb)])]] as const,
  );
  return Object.fromEntries(verbs.filter(([, patterns]) => patterns.length > 0));
}

function commonTerms(terms: LabelTerms[]): Constraints["labels"][string] {
  const audiences = new Set(terms.flatMap(({ allow }) => allow ?? []));
  const allow = [...audiences].filter((audience) => terms.every((one) => audienceAllowed(one.allow ?? [], audience)));
  const budgets = terms.flatMap(({ budget }) => budget ?? []);
  return budgets.length > 0 ? { allow, budget: Math.min(...budgets) } : { allow };
}
