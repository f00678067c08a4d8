import { freshBudget } from "../core/policy/glob/relations.ts";
import { type EntryFinder, entryFinder } from "../core/policy/map/entries.ts";
import { type Policy, triggerOf } from "../core/records/policy.ts";
import { mapsOf, type RuleMap } from "../core/records/rule-map.ts";

type Rules = NonNullable<Policy["rules"]>;

type PathVerb = "read" | "write";

const finders = new WeakMap<Rules, Record<PathVerb, EntryFinder[]>>();

function findersOf(rules: Rules, verb: PathVerb): EntryFinder[] {
  return Object.values(rules)
    .filter((rule) => rule.forbid !== undefined)
    .flatMap((rule) => mapsOf(triggerOf(rule)))
    .filter((map: RuleMap): boolean => map[verb] !== undefined && map.with === undefined && map.measured !== true)
    .map((map: RuleMap): EntryFinder => entryFinder(map, verb, true));
}

/** Does a rule map forbid this use of any of these entries, whatever else the step does? */
export function guardsPaths(rules: Rules, verb: PathVerb, entries: string[]): boolean {
  if (entries.length === 0) return false;
  if (!finders.has(rules)) finders.set(rules, { read: findersOf(rules, "read"), write: findersOf(rules, "write") });
  const findsOne = (find: EntryFinder): boolean => {
    const [first] = find({ type: "shell", [verb]: entries }, freshBudget());
    return first !== undefined;
  };
  const byVerb = finders.get(rules)!;
  return byVerb[verb].some(findsOne);
}
