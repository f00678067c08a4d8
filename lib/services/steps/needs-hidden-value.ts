// Whether a change could be judged without a step's labelled values. It reads only what is shown of the step, so
// saying "this could not be judged" tells nothing about them either.
import { type Governance, versionOf } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { pickRead } from "../../core/policy/rule-arguments.ts";
import { type CompiledRule, compileRule, evaluateRule, namesProject } from "../../core/policy/rule.ts";
import type { Finding, Judgement } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import { defined, own } from "../../core/records/json.ts";
import { MASKED_SUBJECT } from "../../core/records/names.ts";
import { type Policy, type RuleLogic, triggerOf } from "../../core/records/policy.ts";
import { type Verb, VERBS } from "../../core/records/scope.ts";
import { argumentsOf, matchingOf, type VisibleStep } from "../privacy/visible-steps.ts";

/** A later label's mask, or the word that the gate wrote in place of a subject. */
const MARKERS = new RegExp(String.raw`(?:\[masked:[^\]]+\]|${MASKED_SUBJECT.source})+`, "g");
const WILDCARDS = /(?<!\\)\*+/g;

export interface JudgedStep {
  step: VisibleStep;
  /** Its task's project is masked. */
  hidesProject: boolean;
  /** Under each of the policies that are compared. */
  judgements: Judgement[];
}

/** A rule that did not judge the step when it was recorded. */
interface NewRule {
  rule: CompiledRule;
  /** Its condition alone, whoever it binds. */
  condition: CompiledRule;
}

export function holdsMask(value: unknown): boolean {
  return (JSON.stringify(value) ?? "").search(MARKERS) >= 0;
}

function logicOf({ forbid, permit, when, needs, agents, projects, until }: RuleLogic = {}): RuleLogic {
  return defined({ forbid, permit, when, needs, agents, projects, until });
}

function newRules(then: Policy, policy: Policy): NewRule[] {
  return Object.entries(policy.rules ?? {})
    .filter(([id, rule]) => !isSame(logicOf(own(then.rules, id)), logicOf(rule)))
    .map(([id, rule]) => ({ rule: compileRule(id, rule), condition: compileRule(id, { forbid: triggerOf(rule) }) }));
}

function withEntries(effect: Effect, verbs: Verb[], rewrite: (entry: string, verb: Verb) => string): Effect {
  return {
    ...effect,
    ...Object.fromEntries(verbs.map((verb) => [verb, effect[verb]?.map((entry) => rewrite(entry, verb))])),
  };
}

function ruleNeeds({ rule, condition }: NewRule, { step, hidesProject }: JudgedStep): boolean {
  const { agent, time, effect: recorded } = step.record;
  const args = argumentsOf(step);
  const effect = defined({ ...recorded, args: args ?? recorded.args });
  const verbs = VERBS.filter((verb) => effect.maskedVerbs?.includes(verb) || holdsMask(effect[verb]));
  const anything = withEntries(effect, verbs, (entry, verb) =>
    entry.replace(MARKERS, verb === "fetch" || verb === "call" ? "*" : "**"),
  );
  const source = JSON.stringify(logicOf(rule.rule));
  // Such a test compares an entry's letters, and no wildcard has those.
  if (verbs.some((verb) => source.includes(`in effect.${verb}`))) return true;
  if (!rule.trigger.clauses.every((clause) => clause.some(({ mayHold }) => mayHold(anything)))) return false;
  // A loop or an index hands an entry to such tests, and a negated one holds for every stand-in below.
  if (verbs.some((verb) => new RegExp(String.raw`effect\.${verb}\s*(?:\.(?!size)|\[|[!=]=)`).test(source))) return true;
  if (hidesProject && namesProject(rule.rule)) return true;
  const reads = [...rule.trigger.reads, ...(rule.needs?.reads ?? [])];
  if (effect.type === "tool" && reads.length > 0 && (!args || holdsMask(pickRead(args, reads)))) return true;
  const subjects = rule.trigger.clauses.flat().map(({ subject }) => subject);
  if (!verbs.some((verb) => subjects.includes(verb) || source.includes(`effect.${verb}`))) return false;
  const something = withEntries(anything, verbs, (entry) => entry.replace(WILDCARDS, "x"));
  const input = { agent, role: "", depth: 0, now: Date.parse(time), cited: [] };
  // As "nothing under docs/" does, it may hold whatever the mask hides.
  return ![anything, something].every((one) => evaluateRule(condition, { ...input, effect: one }) === "forbids");
}

/** What a step that was recorded under the policy `then` cannot answer for by its record alone. */
interface Change {
  rules: NewRule[];
  matchesAnew: boolean;
  hasNewTools: boolean;
  hasNewRoles: boolean;
  /** The labels that may reach other audiences than they did. */
  redirected: Set<string>;
}

function changeOf({ then, before, after }: Record<"then" | "before" | "after", Policy>): Change {
  const labels = Object.entries(after.labels ?? {});
  return {
    rules: [...newRules(then, before), ...newRules(then, after)],
    // Taking a label away needs no value.
    matchesAnew: labels.some(([name, label]) => !isSame(matchingOf(own(before.labels, name)), matchingOf(label))),
    hasNewTools: !isSame(before.tools, after.tools),
    hasNewRoles: !isSame(before.roles, after.roles),
    redirected: new Set(
      labels.flatMap(([name, { allow }]) => (isSame(own(before.labels, name)?.allow, allow) ? [] : name)),
    ),
  };
}

function changeNeeds(change: Change, judged: JudgedStep): boolean {
  const { step, judgements } = judged;
  const { effect } = step.record;
  const sendsText = [effect.tell, effect.call, effect.run, effect.fetch, effect.write].some(Boolean);
  const isReadAnew = (change.matchesAnew && sendsText) || (change.hasNewTools && effect.type === "tool");
  if (step.content === "masked" && isReadAnew) return true;
  const isMask = (entry = ""): boolean => holdsMask(entry) || (effect.maskedVerbs !== undefined && entry.includes("*"));
  // A mask lies outside every narrow pattern, though the value behind it might not.
  const restsOnMask = ({ entry, audience, label = "" }: Finding): boolean =>
    (change.hasNewRoles && isMask(entry)) || (change.redirected.has(label) && isMask(audience));
  if (judgements.some(({ findings }) => findings?.some(restsOnMask))) return true;
  return change.rules.some((rule) => ruleNeeds(rule, judged));
}

/** Gives the test for one change of the policy. Without `before`, each step's own policy stands for it. */
export function needsHiddenValue(
  governance: Governance,
  { before, after }: { before?: Policy; after: Policy },
): (judged: JudgedStep) => boolean {
  const changes = new Map<Policy, Change>();
  return (judged) => {
    if (judged.step.content === "whole" && !judged.hidesProject) return false;
    const then = versionOf(governance, judged.step.record.version).policy;
    if (!changes.has(then)) changes.set(then, changeOf({ then, before: before ?? then, after }));
    return changeNeeds(changes.get(then)!, judged);
  };
}
