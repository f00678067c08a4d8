// Which entries of an effect a finding is about. A finding records its rule, and not what the rule matched.
import { compileCondition } from "../policy/cel/condition.ts";
import { descendants, isName } from "../policy/cel/syntax.ts";
import { freshBudget } from "../policy/glob/relations.ts";
import { argumentPath, verbsOf } from "../policy/map/compile.ts";
import { entryFinder } from "../policy/map/entries.ts";
import { type Reach, touching } from "../policy/scope.ts";
import type { Finding } from "../records/decision.ts";
import type { Effect } from "../records/effect.ts";
import { isJsonObject, type Json, own } from "../records/json.ts";
import { type Policy, triggerOf } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { mapsOf, partsOf, type RuleMap } from "../records/rule-map.ts";
import { VERBS, type Verb } from "../records/scope.ts";
import type { ArgumentLimit } from "../records/standing.ts";
import { outcomeOfMap, tryTrigger } from "./try-map.ts";

export interface Judged {
  step: Pick<StepRecord, "verdict" | "findings" | "effect">;
  /** The policy that the step was judged under. */
  policy: Policy;
  task?: Pick<StepRecord, "terms">;
}

export function entriesUnder(effect: Effect, verbs: readonly Verb[]): Reach[] {
  return verbs.flatMap((verb) => (effect[verb] ?? []).map((entry) => ({ verb, entry })));
}

function foundByMap(map: RuleMap, effect: Effect): Reach[] {
  if (outcomeOfMap(map, effect) !== "forbids") return [];
  return partsOf(map).flatMap((part) => [
    ...(part.arg === undefined ? [] : entriesUnder(effect, ["call"])),
    ...verbsOf(part).flatMap((verb) =>
      Array.from(entryFinder(part, verb, true)(effect, freshBudget()), (entry) => ({ verb, entry })),
    ),
  ]);
}

/** Each entry is tried in an evaluation of its own. */
const MOST_TRIED = 100;
const BEYOND_THE_EFFECT = ["agent", "role", "depth", "project"];

/**
 * CEL does not say which entries made it hold. They are those for which it holds alone, if it no longer does without
 * them. Otherwise it may be all.
 */
function foundByCel(source: string, effect: Effect): Reach[] {
  const all = entriesUnder(effect, VERBS);
  const nodes = descendants(compileCondition(source).tree);
  if (all.length > MOST_TRIED || BEYOND_THE_EFFECT.some((name) => nodes.some((node) => isName(node, name)))) return all;
  const outcomeOn = tryTrigger(source);
  const outcomeWith = (kept: Reach[]): string | undefined => {
    const lists = VERBS.map((verb) => [verb, kept.flatMap((one) => (one.verb === verb ? one.entry : []))]);
    return outcomeOn({ ...effect, ...Object.fromEntries(lists) });
  };
  const enough = all.filter((entry) => outcomeWith([entry]) === "forbids");
  const rest = all.filter((entry) => !enough.includes(entry));
  return enough.length > 0 && outcomeWith(rest) === undefined ? enough : all;
}

function triggerBehind({ rule: id = "", ofTask }: Finding, { policy, task }: Judged): ReturnType<typeof triggerOf> {
  const rule = own(ofTask ? task?.terms?.rules : policy.rules, id);
  return rule && triggerOf(rule);
}

/** The entries that certainly led to a finding. None for a rule in CEL. */
export function entriesBehind(finding: Finding, judged: Judged): Reach[] {
  const { code, verb, entry } = finding;
  const { effect } = judged.step;
  if (code === "uncertain") return (effect.unread ?? []).map((command) => ({ verb: "run", entry: command }));
  if (code === "reserved") return touching(effect, judged.task?.terms?.reserved ?? {});
  if (verb !== undefined && entry !== undefined) return [{ verb, entry }];
  const trigger = triggerBehind(finding, judged);
  return typeof trigger === "string" ? [] : mapsOf(trigger).flatMap((map) => foundByMap(map, effect));
}

/** The same, with all that may have led a rule in CEL to it. */
export function entriesMaybeBehind(finding: Finding, judged: Judged): Reach[] {
  const trigger = triggerBehind(finding, judged);
  return typeof trigger === "string" ? foundByCel(trigger, judged.step.effect) : entriesBehind(finding, judged);
}

function limitOf({ arg = "", above, below }: RuleMap, { args, labels }: Effect): ArgumentLimit | undefined {
  const value = argumentPath(arg).reduce<Json | undefined>(
    (at, name) => (isJsonObject(at) ? own(at, name) : undefined),
    args,
  );
  // Masked text stands for other values too.
  if (value === undefined || typeof value === "object" || (typeof value === "string" && labels)) return undefined;
  const isOneSided = (above === undefined) !== (below === undefined);
  return { arg, is: !isOneSided ? "exactly" : above === undefined ? "at least" : "at most", value };
}

/** The values of the arguments that a finding's rule compared. Undefined if they cannot be stated as limits. */
export function limitsBehind(finding: Finding, judged: Judged): ArgumentLimit[] | undefined {
  const { effect } = judged.step;
  const trigger = triggerBehind(finding, judged);
  if (typeof trigger === "string") return effect.args && compileCondition(trigger).reads.length > 0 ? undefined : [];
  const limits = mapsOf(trigger)
    .filter((map) => outcomeOfMap(map, effect) === "forbids")
    .flatMap(partsOf)
    .flatMap((part) => (part.arg === undefined ? [] : [limitOf(part, effect)]));
  return limits.every((limit) => limit !== undefined) ? limits : undefined;
}
