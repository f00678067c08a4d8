// A rule's condition, or one of its maps, tried alone on a recorded effect.
import { compileRule, evaluateRule } from "../policy/rule.ts";
import type { Effect } from "../records/effect.ts";
import { type Rule, triggerOf } from "../records/policy.ts";
import { mapsOf, partsOf, type RuleMap, type Trigger } from "../records/rule-map.ts";

const TYPE_WORDS: Readonly<Record<string, string>> = { string: "text", number: "a number", boolean: "true or false" };

/** Gives `forbids` if it holds, and `threw` if it cannot be evaluated. */
export function tryTrigger(forbid: Trigger): (effect: Effect) => string | undefined {
  const rule = compileRule("trigger", { forbid });
  return (effect) => evaluateRule(rule, { agent: "", role: "", depth: 0, effect, now: 0, cited: [] });
}

export function outcomeOfMap(map: RuleMap, effect: Effect): string | undefined {
  return tryTrigger(map)(effect);
}

/** What a rule that threw needed of a tool's argument, so that the agent can send it again rightly. */
export function unreadableArgument(rule: Rule, effect: Effect): string | undefined {
  const map = mapsOf(triggerOf(rule))
    .flatMap(partsOf)
    .find((part) => part.arg !== undefined && outcomeOfMap({ ...part, with: undefined }, effect) === "threw");
  if (!map) return undefined;
  const samples = (map.above ?? map.below) === undefined ? (map.in ?? map.notIn ?? []) : [0];
  const types = new Set(samples.map((value) => TYPE_WORDS[typeof value]));
  return `the argument ${map.arg} is missing or is not ${[...types].join(" or ")}`;
}
