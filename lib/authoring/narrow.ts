import { freshBudget } from "../core/policy/glob/relations.ts";
import { argumentPath, verbsOf } from "../core/policy/map/compile.ts";
import { entryFinder } from "../core/policy/map/entries.ts";
import { isSweeping } from "../core/policy/map/naming.ts";
import type { Effect } from "../core/records/effect.ts";
import { isJsonObject, type Json, own } from "../core/records/json.ts";
import { type ArgumentValue, mapsOf, type RuleMap } from "../core/records/rule-map.ts";
import { outcomeOfMap } from "../core/checks/try-map.ts";

/** A rule's condition, no longer met where `exception` holds. */
export function narrowed(condition: string, exception: string): string {
  // A comment at the condition's end would swallow the closing bracket.
  return `(${condition.trim()}${condition.includes("//") ? "\n" : ""}) && !(${exception})`;
}

function withArgumentSpared(map: RuleMap, effect: Effect): RuleMap | undefined {
  const value = argumentPath(map.arg ?? "").reduce<Json | undefined>(
    (owner, name) => (isJsonObject(owner) ? own(owner, name) : undefined),
    effect.args,
  ) as ArgumentValue;
  if (String(value).includes("[masked:")) return undefined;
  if (map.in) return map.in.length > 1 ? { ...map, in: map.in.filter((one) => one !== value) } : undefined;
  if (map.notIn) return { ...map, notIn: [...map.notIn, value] };
  return { ...map, [map.above === undefined ? "below" : "above"]: value };
}

function withEntriesSpared(map: RuleMap, effect: Effect): RuleMap | undefined {
  const entries = verbsOf(map).flatMap((verb) => [...entryFinder(map, verb, true)(effect, freshBudget())]);
  // A wildcard that may be a mask, or one over the whole project, would spare far more than this step.
  const isLoose = (entry: string): boolean =>
    isSweeping(entry) || (effect.maskedVerbs !== undefined && /[*?]/.test(entry));
  return entries.some(isLoose) ? undefined : { ...map, except: [...new Set([...(map.except ?? []), ...entries])] };
}

/** The maps of a `forbid` or `when` with a limit moved or an `except` added, so that they pass over these effects. */
export function sparing(trigger: RuleMap | RuleMap[], effects: Effect[]): RuleMap | RuleMap[] | undefined {
  const spare = (map: RuleMap | undefined, effect: Effect): RuleMap | undefined => {
    const outcome = map && outcomeOfMap(map, effect);
    if (!map || outcome === undefined) return map;
    if (outcome === "threw") return undefined;
    return map.arg === undefined ? withEntriesSpared(map, effect) : withArgumentSpared(map, effect);
  };
  const maps = mapsOf(trigger).map((map) => effects.reduce(spare, map));
  if (!maps.every((map) => map !== undefined)) return undefined;
  return Array.isArray(trigger) ? maps : maps[0];
}
