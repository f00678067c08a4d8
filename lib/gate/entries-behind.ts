// Which entries of an effect a finding is about. A finding records its rule, and not what the rule matched.
import { compileCondition } from "../core/policy/cel/condition.ts";
import { freshBudget } from "../core/policy/glob/relations.ts";
import { verbsOf } from "../core/policy/map/compile.ts";
import { entryFinder } from "../core/policy/map/entries.ts";
import { type Reach, touching } from "../core/policy/scope.ts";
import type { Finding } from "../core/records/decision.ts";
import type { Effect } from "../core/records/effect.ts";
import { own } from "../core/records/json.ts";
import { type Policy, triggerOf } from "../core/records/policy.ts";
import type { StepRecord } from "../core/records/record.ts";
import { mapsOf, partsOf, type RuleMap } from "../core/records/rule-map.ts";
import { VERBS, type Verb } from "../core/records/scope.ts";
import { outcomeOfMap } from "./try-map.ts";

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

/** CEL does not say which entries made it hold. Its guards say which may have, and without any it may be all. */
function foundByCel(source: string, effect: Effect): Reach[] {
  const guards = compileCondition(source).clauses.flat();
  const all = entriesUnder(effect, VERBS);
  const guarded = all.filter(({ verb, entry }) =>
    guards.some(({ subject, mayHold }) => subject === verb && mayHold({ type: effect.type, [verb]: [entry] })),
  );
  return guarded.length > 0 ? guarded : all;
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
