import { listedAgent } from "../../core/checks/listed.ts";
import type { Governance } from "../../core/governance/state.ts";
import { DIALECTS } from "../../core/policy/glob/syntax.ts";
import { verbsOf } from "../../core/policy/map/compile.ts";
import { narrowed, sparing } from "../narrow.ts";
import { compileRules } from "../../core/policy/rules.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { type Json, type JsonObject, own } from "../../core/records/json.ts";
import { type Rule, triggerOf } from "../../core/records/policy.ts";
import { mapsOf, type RuleMap, type Trigger } from "../../core/records/rule-map.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type Verb, VERBS } from "../../core/records/scope.ts";
import { hasWildcard, tightPatterns } from "./patterns.ts";

const MOST_VALUES = 5;
const FIELD_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/;

export interface Examples {
  /** Steps that the rule should no longer stop. */
  spared: StepRecord[];
  /** Steps that people found it was right to stop. */
  stillStopped: StepRecord[];
}

function listOf(values: readonly Json[]): string {
  return `[${[...new Set(values.map((value) => JSON.stringify(value)))].sort().join(", ")}]`;
}

function verbBound(verb: Verb, steps: StepRecord[]): string | undefined {
  const patterns = tightPatterns(
    verb,
    steps.flatMap(({ effect }) => effect[verb] ?? []),
  );
  const [first = ""] = patterns ?? [];
  if (!patterns) return undefined;
  if (patterns.length === 0) return `size(effect.${verb}) == 0`;
  if (DIALECTS[verb] === "path" && hasWildcard(first)) return `inside(effect.${verb}, ${JSON.stringify(first)})`;
  return `effect.${verb}.all(entry, entry in ${listOf(patterns)})`;
}

function argumentBound(name: string, condition: string, steps: StepRecord[]): string | undefined {
  const values = steps.map(({ effect }) => own(effect.args, name));
  if (!FIELD_NAME.test(name)) return undefined;
  if (values.every((value) => typeof value === "number")) {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    // Under a plain ceiling, whoever granted 340 would have granted 300.
    const isCeiling =
      condition
        .split(`args.${name}`)
        .slice(1)
        .every((rest) => /^\s*>/.test(rest)) && !condition.includes("!");
    return `has(args.${name})${isCeiling ? "" : ` && args.${name} >= ${least}`} && args.${name} <= ${most}`;
  }
  const isPlain = (value: Json | undefined): value is string | boolean =>
    typeof value === "boolean" || (typeof value === "string" && !value.includes("[masked:"));
  if (!values.every(isPlain) || new Set(values).size > MOST_VALUES) return undefined;
  return `has(args.${name}) && args.${name} in ${listOf(values)}`;
}

/** The names under which the rules see a step: its agent's, and for a helper also that of the agent above it. */
function namesOf(governance: Governance, { agent, caller }: StepRecord): string[] {
  const isHelper = governance.semantics.bindsHelpers && !listedAgent(governance, agent);
  return isHelper && caller !== undefined ? [agent, caller] : [agent];
}

/** Bounds all that the condition reads, so that a step cannot carry something forbidden along with something spared. */
function likeness(governance: Governance, condition: string, steps: StepRecord[]): string | undefined {
  const reads = (name: string): boolean => new RegExp(`\\beffect\\.${name}\\b|\\beffect\\s*\\[`).test(condition);
  const verbs = VERBS.filter(reads);
  // A rule about a type of action reads no verb, and is bounded by what the steps touched.
  const bounded = verbs.length > 0 ? verbs : VERBS.filter((verb) => steps.some(({ effect }) => effect[verb]));
  const names = new Set(
    /\bargs\b/.test(condition) ? steps.flatMap(({ effect }) => Object.keys(effect.args ?? {})) : [],
  );
  const labels = steps.flatMap(({ effect }) => effect.labels ?? []);
  const bounds = [
    `agent in ${listOf(steps.flatMap((step) => namesOf(governance, step)))}`,
    ...(reads("type") ? [`effect.type in ${listOf(steps.map(({ effect }) => effect.type))}`] : []),
    ...(reads("uncertain") ? ["!effect.uncertain"] : []),
    ...(reads("labels")
      ? [labels.length ? `effect.labels.all(label, label in ${listOf(labels)})` : "size(effect.labels) == 0"]
      : []),
    ...bounded.map((verb) => verbBound(verb, steps)),
    ...[...names].sort().map((name) => argumentBound(name, condition, steps)),
  ];
  return bounds.includes(undefined) ? undefined : bounds.join(" && ");
}

/** Tells whether a step meets a rule's `forbid`, `permit` or `when`. One that throws counts as met. */
export function triggerTest(governance: Governance, rule: Rule): (step: StepRecord) => boolean {
  const { semantics } = governance;
  const rules = compileRules({
    rule: {
      [rule.permit === undefined ? "forbid" : "permit"]: triggerOf(rule),
      ...(rule.agents && { agents: rule.agents }),
    },
  });
  return (step: StepRecord): boolean =>
    namesOf(governance, step).some((agent) => {
      const role = listedAgent(governance, agent)?.role ?? "";
      return rules.evaluate({ agent, role, depth: 0, effect: step.effect, now: 0, cited: [], semantics }).length > 0;
    });
}

/** Spares the files' folder, as in CEL. Not in a map of several verbs, whose `except` would ease them all. */
function withFolderSpared(eased: RuleMap, { except = [] }: RuleMap): RuleMap {
  const [verb, ...others] = verbsOf(eased);
  const added = (eased.except ?? []).filter((pattern) => !except.includes(pattern));
  if (!verb || others.length > 0 || added.length === 0) return eased;
  return { ...eased, except: [...except, ...(tightPatterns(verb, added) ?? added)] };
}

function narrowerThan(condition: Trigger, governance: Governance, spared: StepRecord[]): Trigger | undefined {
  if (typeof condition !== "string") {
    const [written, effects] = [mapsOf(condition), spared.map(({ effect }) => effect)];
    const maps = mapsOf(sparing(condition, effects)).map((map, at) => withFolderSpared(map, written[at]!));
    return Array.isArray(condition) && maps.length > 0 ? maps : maps[0];
  }
  const like = likeness(governance, condition.trim(), spared);
  return like && narrowed(condition, like);
}

/** A patch that leaves a rule in force for all but steps like the spared ones, if the two sorts can be told apart. */
export function exemption(governance: Governance, id: string, examples: Examples): JsonObject | undefined {
  const rule = own(governance.policy.rules, id);
  const field = rule?.forbid === undefined ? "when" : "forbid";
  const narrower = rule?.[field] && narrowerThan(rule[field], governance, examples.spared);
  if (!rule || !narrower) return undefined;
  try {
    const stops = triggerTest(governance, { ...rule, [field]: narrower });
    if (examples.spared.some(stops) || !examples.stillStopped.every(stops)) return undefined;
  } catch (error) {
    if (isHoldfastError(error, "invalid")) return undefined;
    throw error;
  }
  return { rules: { [id]: { [field]: narrower as Json } } };
}
