import type { Effect } from "../../records/effect.ts";
import type { RuleMap } from "../../records/rule-map.ts";
import type { Verb } from "../../records/scope.ts";
import type { Budget } from "../glob/automata.ts";
import { DIALECTS, type Glob } from "../glob/syntax.ts";
import { isSweeping, namedPattern, names, stemOf, type NamedPattern } from "./naming.ts";
import { liesInside, mapEntry, mapPattern, touchesPattern, type MapPattern } from "./patterns.ts";

/** Each entry brings steps of its own, so that a long list of changed files is no reason to run out. */
const STEPS_PER_ENTRY = 20_000;

/** The member of an effect that `exceptListed` or `exceptOwn` takes from each verb. */
const SPARED: Readonly<Partial<Record<Verb, "listed" | "creates" | "own">>> = {
  read: "listed",
  write: "creates",
  delete: "own",
};

/** The entries of one verb that count for a map, in order. It throws if the budget runs out. */
export type EntryFinder = (effect: Effect, budget: Budget) => Iterable<string>;

type Test = (entry: { text: string; glob: Glob }, budget: Budget) => boolean;

function matchTest({ named, wholly }: RuleMap, verb: Verb, patterns: MapPattern[]): Test {
  if (wholly || (named && DIALECTS[verb] !== "path")) return ({ glob }, budget) => liesInside(glob, patterns, budget);
  if (!named) return ({ glob }, budget) => patterns.some((pattern) => touchesPattern(glob, pattern, budget));
  const targets = patterns.map(namedPattern);
  return ({ text, glob }, budget) => {
    // A plain path names all that it touches.
    if (glob.shape === "literal") return patterns.some((pattern) => touchesPattern(glob, pattern, budget));
    const stem = stemOf(text);
    return targets.some((target: NamedPattern): boolean => names(glob, stem, target, budget));
  };
}

/** The `run` entries that may write or delete anywhere in the project. */
export function sweepersOf({ write = [], delete: deleted = [], run = [], sweepers = run }: Effect): string[] {
  return write.some(isSweeping) || deleted.some(isSweeping) ? sweepers : [];
}

export function entryFinder(map: RuleMap, verb: Verb, holdsBack: boolean): EntryFinder {
  const read = (texts: string[] = []): MapPattern[] => texts.map((text) => mapPattern(text, verb, holdsBack));
  const [matches, except] = [matchTest(map, verb, read(map[verb])), read(map.except)];
  const spared = (verb === "read" ? map.exceptListed : map.exceptOwn) ? SPARED[verb] : undefined;
  return function* (effect: Effect, budget: Budget): Iterable<string> {
    const sweepers = verb === "run" && map.sweeping !== undefined && effect.run ? sweepersOf(effect) : [];
    const sweeps = (entry: string): boolean =>
      DIALECTS[verb] === "path" ? isSweeping(entry) : sweepers.includes(entry);
    const skipped = spared && effect[spared] && new Set(effect[spared]);
    for (const written of effect[verb] ?? []) {
      if (skipped?.has(written) || (map.sweeping !== undefined && map.sweeping !== sweeps(written))) continue;
      const entry = mapEntry(written, verb, holdsBack);
      budget.left += STEPS_PER_ENTRY;
      if (matches(entry, budget) && !liesInside(entry.glob, except, budget)) yield written;
    }
  };
}
