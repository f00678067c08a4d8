import type { Effect } from "../../records/effect.ts";
import { mapsOf, partsOf, type ArgumentValue, type RuleMap } from "../../records/rule-map.ts";
import { VERBS, type Verb } from "../../records/scope.ts";
import { either } from "../cel/loops.ts";
import { fail, member, type Frame, type Run, type Value } from "../cel/values.ts";
import { freshBudget, globsOverlap } from "../glob/relations.ts";
import type { ArgumentRead } from "../rule-arguments.ts";
import type { Clause, Guard } from "../rule-guards.ts";
import { entryFinder, type EntryFinder } from "./entries.ts";
import { globFor, mapEntry, mapPattern, readsBroadly } from "./patterns.ts";

/** A condition that is ready to run, and what can be known of it before it does. */
export interface Runnable {
  run: Run;
  clauses: Clause[];
  reads: ArgumentRead[];
}

export function verbsOf(map: RuleMap): Verb[] {
  return VERBS.filter((verb: Verb): boolean => map[verb] !== undefined);
}

export function argumentPath(name: string): string[] {
  return name.split(".");
}

function isAmong(values: ArgumentValue[], value: Value): boolean {
  if (!values.some((one: ArgumentValue): boolean => typeof one === typeof value)) fail();
  return values.includes(value as ArgumentValue);
}

/** It throws where a tool's argument is missing or of another type. */
function argumentTest({ arg, above, below, in: among, notIn }: RuleMap): (effect: Effect) => boolean {
  if (arg === undefined) return (): boolean => true;
  const path = argumentPath(arg);
  return ({ type, args = {} }: Effect): boolean => {
    if (type !== "tool") return false;
    const value = path.reduce<Value>(member, args);
    const amount = (): number => (typeof value === "number" ? value : fail());
    const answers = [
      above === undefined || amount() > above,
      below === undefined || amount() < below,
      among === undefined || isAmong(among, value),
      notIn === undefined || !isAmong(notIn, value),
    ];
    return !answers.includes(false);
  };
}

function partRun(map: RuleMap, holdsBack: boolean): Run {
  const finders = verbsOf(map).map((verb: Verb): EntryFinder => entryFinder(map, verb, holdsBack));
  const argumentHolds = argumentTest(map);
  return (frame: Frame): boolean => {
    const { effect } = frame;
    if (map.measured !== undefined && map.measured !== (effect.type === "changes")) return false;
    const findsOne = (find: EntryFinder): boolean => !find(effect, frame)[Symbol.iterator]().next().done;
    return (finders.length === 0 || finders.some(findsOne)) && argumentHolds(effect);
  };
}

function guardsOf(map: RuleMap, holdsBack: boolean): Guard[] {
  const guards = verbsOf(map).flatMap((verb: Verb): Guard[] =>
    (map[verb] ?? []).map((text: string): Guard => {
      const pattern = mapPattern(text, verb, holdsBack);
      const mayTouch = (entry: string): boolean => {
        const { glob } = mapEntry(entry, verb, holdsBack);
        return globsOverlap(glob, globFor(pattern, glob), freshBudget()) !== false;
      };
      return {
        subject: verb,
        // The index can file a pattern that matches anywhere only by how it ends.
        glob: pattern.isAnywhere && pattern.glob.suffix === "" ? undefined : pattern.glob,
        foldsCase: readsBroadly(verb, holdsBack),
        mayHold: (effect: Effect): boolean => effect[verb]?.some(mayTouch) ?? false,
      };
    }),
  );
  if (guards.length > 0) return guards;
  const { glob } = mapPattern("tool", "call", holdsBack);
  return [{ subject: "type", glob, mayHold: ({ type }: Effect): boolean => type === "tool" }];
}

/** `holdsBack` is false for a `permit`. As in CEL, a map that decides the answer hides another's failure. */
export function compileMaps(trigger: RuleMap | RuleMap[], holdsBack: boolean): Runnable {
  const maps = mapsOf(trigger);
  const runOf = (map: RuleMap): Run =>
    map.with ? either(false, partRun(map, holdsBack), partRun(map.with, holdsBack)) : partRun(map, holdsBack);
  return {
    run: maps.map(runOf).reduce((left: Run, right: Run): Run => either(true, left, right)),
    clauses: [maps.flatMap((map: RuleMap): Guard[] => guardsOf(map, holdsBack))],
    reads: maps
      .flatMap(partsOf)
      .flatMap(({ arg }: RuleMap): ArgumentRead | [] =>
        arg === undefined ? [] : { path: argumentPath(arg), whole: true },
      ),
  };
}
