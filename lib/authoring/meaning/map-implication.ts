// Compares rule maps without running them. Every answer errs towards "cannot tell".
import { freshBudget } from "../../core/policy/glob/relations.ts";
import { verbsOf } from "../../core/policy/map/compile.ts";
import { liesInside, mapPattern, type MapPattern } from "../../core/policy/map/patterns.ts";
import { partsOf, type ArgumentValue, type RuleMap } from "../../core/records/rule-map.ts";
import type { Verb } from "../../core/records/scope.ts";

function patternsInside(inner: MapPattern[], outer: MapPattern[]): boolean {
  const budget = freshBudget();
  const anywhere = outer.filter(({ isAnywhere }) => isAnywhere);
  try {
    return inner.every(({ glob, isAnywhere }) => liesInside(glob, isAnywhere ? anywhere : outer, budget));
  } catch {
    return false;
  }
}

/** Does every entry of the verb that counts for `a` count for `b`? */
function entriesImply(a: RuleMap, b: RuleMap, verb: Verb, holdsBack: boolean): boolean {
  const read = (texts: string[] = []): MapPattern[] => texts.map((text) => mapPattern(text, verb, holdsBack));
  const [ofA, ofB] = [read(a[verb]), read(b[verb])];
  const isWritten = ({ text }: MapPattern): boolean => ofB.some((other) => other.text === text);
  // What names a pattern depends on how it is spelled: a wider one may lack the folder that an entry held.
  const matches =
    b.named && !b.wholly && !a.wholly
      ? a.named === true && ofA.every(isWritten)
      : (!b.wholly || a.wholly === true) &&
        (!b.named || b.wholly === true) &&
        patternsInside(
          ofA.filter((one) => !isWritten(one)),
          ofB,
        );
  return (
    matches &&
    patternsInside(read(b.except), read(a.except)) &&
    ((verb !== "write" && verb !== "delete") || !b.exceptOwn || a.exceptOwn === true) &&
    (verb !== "read" || !b.exceptListed || a.exceptListed === true) &&
    (b.sweeping === undefined || b.sweeping === a.sweeping)
  );
}

function isSubset(inner: ArgumentValue[] | undefined, outer: ArgumentValue[] | undefined): boolean {
  return inner !== undefined && outer !== undefined && inner.every((value) => outer.includes(value));
}

function argumentImplies(a: RuleMap, b: RuleMap): boolean {
  if (b.arg === undefined) return true;
  return (
    failureKey(a) === failureKey(b) &&
    (b.above === undefined || (a.above ?? -Infinity) >= b.above) &&
    (b.below === undefined || (a.below ?? Infinity) <= b.below) &&
    (b.in === undefined || isSubset(a.in, b.in)) &&
    (b.notIn === undefined || isSubset(b.notIn, a.notIn))
  );
}

/** Equal for two maps whose arguments are unreadable on the same steps. */
function failureKey({ arg, above, below, in: among, notIn }: RuleMap): string {
  const lists = [(above ?? below) === undefined ? undefined : [0], among, notIn].filter((list) => list !== undefined);
  const types = ["string", "number", "boolean"].filter((type) =>
    lists.every((list) => list.some((one) => typeof one === type)),
  );
  return JSON.stringify([arg, types]);
}

function partImplies(a: RuleMap, b: RuleMap, holdsBack: boolean): boolean {
  const verbs = verbsOf(a);
  const touches =
    verbsOf(b).length === 0 || (verbs.length > 0 && verbs.every((verb) => entriesImply(a, b, verb, holdsBack)));
  return touches && argumentImplies(a, b) && (b.measured === undefined || b.measured === a.measured);
}

/** With outcomes ordered false < fails < true, is `after` never lower than `before`? */
export function mapsImply(before: RuleMap[], after: RuleMap[], holdsBack: boolean): boolean {
  const implies = (a: RuleMap, b: RuleMap): boolean =>
    partsOf(b).every((needed) => partsOf(a).some((given) => partImplies(given, needed, holdsBack)));
  return before.every((a) => after.some((b) => implies(a, b)));
}

export function mapsMayFail(maps: RuleMap[]): boolean {
  return maps.flatMap(partsOf).some(({ arg }) => arg !== undefined);
}

/** Wherever `before` fails, does `after` fail too? A failure blocks outright, so losing one can ease a rule. */
export function mapsKeepFailures(before: RuleMap[], after: RuleMap[], holdsBack: boolean): boolean {
  if (!mapsMayFail(before)) return true;
  const [[a, ...moreA], [b, ...moreB]] = [before.flatMap(partsOf), after.flatMap(partsOf)];
  if (!a || !b || moreA.length + moreB.length > 0 || failureKey(a) !== failureKey(b)) return false;
  return partImplies(a, { ...b, arg: undefined }, holdsBack);
}
