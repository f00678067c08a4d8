import { freshBudget } from "../core/policy/glob/relations.ts";
import { type EntryFinder, entryFinder } from "../core/policy/map/entries.ts";
import { type Policy, triggerOf } from "../core/records/policy.ts";
import { mapsOf, type RuleMap } from "../core/records/rule-map.ts";

type Rules = NonNullable<Policy["rules"]>;

const finders = new WeakMap<Rules, EntryFinder[]>();

function findersOf(rules: Rules): EntryFinder[] {
  return Object.values(rules)
    .filter((rule) => rule.forbid !== undefined)
    .flatMap((rule) => mapsOf(triggerOf(rule)))
    .filter((map: RuleMap): boolean => map.read !== undefined && map.with === undefined && map.measured !== true)
    .map((map: RuleMap): EntryFinder => entryFinder(map, "read", true));
}

/** Does a rule map forbid reading any of these entries, whatever else the step does? */
export function guardsReading(rules: Rules, read: string[]): boolean {
  if (!finders.has(rules)) finders.set(rules, findersOf(rules));
  return finders
    .get(rules)!
    .some((find) => !find({ type: "shell", read }, freshBudget())[Symbol.iterator]().next().done);
}
