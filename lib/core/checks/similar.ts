// The phrase by which a person can approve a kind of action ahead, such as `run mise test`.
import { compileCondition } from "../policy/cel/condition.ts";
import { freshBudget } from "../policy/glob/relations.ts";
import { verbsOf } from "../policy/map/compile.ts";
import { entryFinder } from "../policy/map/entries.ts";
import { isSweeping } from "../policy/map/naming.ts";
import { compileRule, evaluateRule } from "../policy/rule.ts";
import { type Reach, touching } from "../policy/scope.ts";
import type { Finding } from "../records/decision.ts";
import type { Effect } from "../records/effect.ts";
import { own } from "../records/json.ts";
import { type Policy, triggerOf } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { mapsOf, partsOf, type RuleMap } from "../records/rule-map.ts";
import { VERBS, type Verb } from "../records/scope.ts";

/** A longer phrase names one action rather than a kind, and nobody would read it. */
const MOST_CHARACTERS = 200;

interface Judged {
  step: Pick<StepRecord, "verdict" | "findings" | "effect">;
  /** The policy that the step was judged under. */
  policy: Policy;
  task?: Pick<StepRecord, "terms">;
}

function entriesUnder(effect: Effect, verbs: readonly Verb[]): Reach[] {
  return verbs.flatMap((verb) => (effect[verb] ?? []).map((entry) => ({ verb, entry })));
}

function foundByMap(map: RuleMap, effect: Effect): Reach[] {
  const input = { agent: "", role: "", depth: 0, effect, now: 0, cited: [] };
  if (evaluateRule(compileRule("", { forbid: map }), input) !== "forbids") return [];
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

function partsBehind({ code, rule: id = "", ofTask }: Finding, { step: { effect }, policy, task }: Judged): Reach[] {
  if (code === "uncertain") return (effect.unread ?? []).map((entry) => ({ verb: "run", entry }));
  if (code === "reserved") return touching(effect, task?.terms?.reserved ?? {});
  const rule = own(ofTask ? task?.terms?.rules : policy.rules, id);
  const trigger = rule && triggerOf(rule);
  if (typeof trigger === "string") return foundByCel(trigger, effect);
  return mapsOf(trigger).flatMap((map) => foundByMap(map, effect));
}

/** What could be read as more than one part is quoted. */
function phraseOf({ verb, entry }: Reach): string {
  const words = verb === "run" ? entry.split(" ").filter((word) => !word.startsWith("-")) : [entry];
  return [verb, ...words.map((word) => (/^[\w./*@:+=~-]+$/.test(word) ? word : JSON.stringify(word)))].join(" ");
}

/** Names every part of an action that escalated. Undefined if one of them has no name that is short and true. */
export function similarTo(judged: Judged): string | undefined {
  const { verdict, findings = [], effect } = judged.step;
  // A mask is a wildcard, which would stand for more than the action touched.
  if (verdict !== "escalate" || effect.maskedVerbs || effect.realOutcomes) return undefined;
  const groups = findings.filter((one) => one.verdict === "escalate").map((one) => partsBehind(one, judged));
  if (groups.some((group) => group.length === 0)) return undefined;
  const parts = groups.flat();
  // `delete **` alone would approve `rm -r *` along with `git clean`.
  const sweeps = parts.some(({ verb, entry }) => (verb === "write" || verb === "delete") && isSweeping(entry));
  const phrases = [...parts, ...(sweeps ? entriesUnder(effect, ["run", "call"]) : [])].map(phraseOf);
  const where = effect.uncertain?.includes("outside_confinement") ? ", outside confinement" : "";
  const phrase = [...new Set(phrases)].sort().join(", ") + where;
  return phrase.length <= MOST_CHARACTERS ? phrase : undefined;
}
