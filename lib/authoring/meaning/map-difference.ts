// What an edit did to a rule's maps, in words. One new pattern must not be lost among fifty that stay.
import { isSame } from "../../core/governance/supersede.ts";
import { exceptWords, triggerWords } from "../../drift/rule-text.ts";
import { mapsOf, type RuleMap, type Trigger } from "../../core/records/rule-map.ts";
import { VERBS } from "../../core/records/scope.ts";
import { without } from "./change.ts";

/** Past this many characters, the diff is easier to read than a sentence. */
const LONGEST_RETELLING = 300;
const LISTS: readonly string[] = [...VERBS, "except"];

function settingsOf(map: RuleMap): object {
  return Object.fromEntries(Object.entries(map).filter(([name]) => !LISTS.includes(name)));
}

/** The patterns of the first map's verbs that the second lacks, such as "deleting e2e/**". */
function patternsBeyond(map: RuleMap, other: RuleMap): string {
  const lists = VERBS.map((verb) => [verb, without(map[verb], other[verb])] as const).filter(([, list]) => list.length);
  return lists.length > 0 ? triggerWords(Object.fromEntries(lists)) : "";
}

function listChanges(old: RuleMap, next: RuleMap): string[] {
  const parts = {
    "now also lists": patternsBeyond(next, old),
    "no longer lists": patternsBeyond(old, next),
    "now leaves out": exceptWords(without(next.except, old.except)),
    "no longer leaves out": exceptWords(without(old.except, next.except)),
  };
  return Object.entries(parts).flatMap(([change, words]) => (words ? `It ${change} ${words}.` : []));
}

/** Sentences about the rule as "it". There are none for CEL, or for a long condition that was written anew. */
export function mapDifference(old: Trigger, next: Trigger): string[] {
  if (typeof next === "string") return [];
  const [before, after] = [mapsOf(old), mapsOf(next)];
  const keepsSettings = (map: RuleMap, at: number): boolean => isSame(settingsOf(map), settingsOf(before[at]!));
  if (before.length === after.length && after.every(keepsSettings))
    return after.flatMap((map, at) => listChanges(before[at]!, map));
  const words = triggerWords(next);
  return words.length <= LONGEST_RETELLING ? [`It is now about ${words}.`] : [];
}
