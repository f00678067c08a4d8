// Whether a change could be judged without a step's labelled values. It reads only what is shown of the step, so
// saying "this could not be judged" tells nothing about them either.
import { type Governance, versionOf } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { pickRead } from "../../core/policy/rule-arguments.ts";
import { type CompiledRule, compileRule, evaluateRule, namesProject } from "../../core/policy/rule.ts";
import type { Judgement } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import { defined, own } from "../../core/records/json.ts";
import { type Policy, type RuleLogic, triggerOf } from "../../core/records/policy.ts";
import { type Verb, VERBS } from "../../core/records/scope.ts";
import { hasMarker } from "../privacy/mask-record.ts";
import { argumentsOf, type VisibleStep } from "../privacy/visible-steps.ts";

const MARKERS = /(?:\[masked:[^\]]+\])+/g;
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

function logicOf({ forbid, permit, when, needs, agents, projects, until }: RuleLogic = {}): RuleLogic {
  return defined({ forbid, permit, when, needs, agents, projects, until });
}

function newRules(then: Policy, policy: Policy): NewRule[] {
  return Object.entries(policy.rules ?? {})
    .filter(([id, rule]) => !isSame(logicOf(own(then.rules, id)), logicOf(rule)))
    .map(([id, rule]) => ({ rule: compileRule(id, rule), condition: compileRule(id, { forbid: triggerOf(rule) }) }));
}

/** Does a label match other text than it did? Taking one away needs no value. */
function matchesAnew(before: Policy, after: Policy): boolean {
  const matching = (label?: object): object | undefined =>
    label && defined({ ...label, allow: undefined, budget: undefined });
  return Object.entries(after.labels ?? {}).some(
    ([name, label]) => !isSame(matching(own(before.labels, name)), matching(label)),
  );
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
  const verbs = VERBS.filter((verb) => effect.maskedVerbs?.includes(verb) || hasMarker(effect[verb]));
  const anything = withEntries(effect, verbs, (entry, verb) =>
    entry.replace(MARKERS, verb === "fetch" || verb === "call" ? "*" : "**"),
  );
  const source = JSON.stringify(logicOf(rule.rule));
  // Such a test compares an entry's letters, and no wildcard has those.
  const isLiteral = verbs.some((verb) => source.includes(`in effect.${verb}`));
  if (!isLiteral && !rule.trigger.clauses.every((clause) => clause.some(({ mayHold }) => mayHold(anything))))
    return false;
  if (hidesProject && namesProject(rule.rule)) return true;
  const reads = [...rule.trigger.reads, ...(rule.needs?.reads ?? [])];
  if (effect.type === "tool" && reads.length > 0 && (!args || hasMarker(pickRead(args, reads)))) return true;
  const subjects = rule.trigger.clauses.flat().map(({ subject }) => subject);
  if (!verbs.some((verb) => subjects.includes(verb) || source.includes(`effect.${verb}`))) return false;
  const something = withEntries(anything, verbs, (entry) => entry.replace(WILDCARDS, "x"));
  const input = { agent, role: "", depth: 0, now: Date.parse(time), cited: [] };
  // As "nothing under docs/" does, it may hold whatever the mask hides.
  return ![anything, something].every((one) => evaluateRule(condition, { ...input, effect: one }) === "forbids");
}

/** Gives the test for one change of the policy. Without `before`, each step's own policy stands for it. */
export function needsHiddenValue(
  governance: Governance,
  { before, after }: { before?: Policy; after: Policy },
): (judged: JudgedStep) => boolean {
  const byVersion = new Map<number, { rules: NewRule[]; labels: boolean; tools: boolean; bounds: boolean }>();
  function changesSince(version: number): NonNullable<ReturnType<typeof byVersion.get>> {
    if (!byVersion.has(version)) {
      const then = versionOf(governance, version).policy;
      const base = before ?? then;
      byVersion.set(version, {
        rules: [...newRules(then, base), ...newRules(then, after)],
        labels: matchesAnew(base, after),
        tools: !isSame(base.tools, after.tools),
        bounds: !isSame(base.roles, after.roles) || !isSame(base.labels, after.labels),
      });
    }
    return byVersion.get(version)!;
  }
  return (judged) => {
    const { step, judgements, hidesProject } = judged;
    if (step.content === "whole" && !hidesProject) return false;
    const { effect, version } = step.record;
    const { rules, labels, tools, bounds } = changesSince(version);
    const sendsText = [effect.tell, effect.call, effect.run, effect.fetch, effect.write].some(Boolean);
    if (step.content === "masked" && ((labels && sendsText) || (tools && effect.type === "tool"))) return true;
    const isMask = (entry = ""): boolean =>
      hasMarker(entry) || (effect.maskedVerbs !== undefined && entry.includes("*"));
    const findings = judgements.flatMap(({ findings = [] }) => findings);
    if (bounds && findings.some(({ entry, audience }) => isMask(entry) || isMask(audience))) return true;
    return rules.some((rule) => ruleNeeds(rule, judged));
  };
}
