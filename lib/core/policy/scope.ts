import type { Touched } from "../records/effect.ts";
import { VERBS, type Scope, type Verb } from "../records/scope.ts";
import type { Budget } from "./glob/automata.ts";
import { freshBudget, globsCover, globsOverlap } from "./glob/relations.ts";
import { DIALECTS, entryGlob, patternGlob, type Glob } from "./glob/syntax.ts";
import { covers } from "./glob/glob.ts";

/** One thing that an effect or a scope reaches for. */
export interface Reach {
  verb: Verb;
  entry: string;
}

type Test = (patterns: Glob[], entry: Glob, budget: Budget) => boolean;

/** The entries share one budget, so that many costly ones are no worse than one. */
function select(touched: Touched, scope: Scope, test: Test): Reach[] {
  const found: Reach[] = [];
  const budget = freshBudget();
  for (const verb of VERBS) {
    const entries = touched[verb];
    if (entries === undefined) continue;
    const dialect = DIALECTS[verb];
    const patterns = scope[verb]?.map(patternGlob[dialect]) ?? [];
    for (const entry of entries) if (test(patterns, entryGlob[dialect](entry), budget)) found.push({ verb, entry });
  }
  return found;
}

function isUncovered(patterns: Glob[], entry: Glob, budget: Budget): boolean {
  return globsCover(patterns, entry, budget) !== true;
}

function mayOverlap(patterns: Glob[], entry: Glob, budget: Budget): boolean {
  return patterns.some((pattern: Glob): boolean => globsOverlap(entry, pattern, budget) !== false);
}

/** The entries that the scope does not wholly cover. */
export function outside(touched: Touched, scope: Scope): Reach[] {
  return select(touched, scope, isUncovered);
}

/** The entries of which any part may be in the scope. */
export function touching(touched: Touched, scope: Scope): Reach[] {
  return select(touched, scope, mayOverlap);
}

/**
 * The patterns of `inner` that allow something `outer` does not. Reading them as entries is exact, also for `run`:
 * what covers a command covers its subcommands.
 */
export function widerThan(inner: Scope, outer: Scope): Reach[] {
  return outside(inner, outer);
}

const AUDIENCE_VERBS: readonly (readonly [string, Verb])[] = [
  ["host:", "fetch"],
  ["tool:", "call"],
  ["file:", "write"],
];

/** An audience as the verb that reaches it and an entry of that verb. */
export function audienceReach(audience: string): Reach {
  for (const [prefix, verb] of AUDIENCE_VERBS) {
    if (audience.startsWith(prefix)) return { verb, entry: audience.slice(prefix.length) };
  }
  return { verb: "tell", entry: audience };
}

/** Hosts, tools and files must be allowed by their prefix: a bare `*` means only the audiences of `tell`. */
export function audienceAllowed(allow: readonly string[], audience: string): boolean {
  const { verb, entry } = audienceReach(audience);
  const patterns: string[] = [];
  for (const allowed of allow) {
    const reach = audienceReach(allowed);
    if (reach.verb === verb) patterns.push(reach.entry);
  }
  return covers(verb, patterns, entry);
}
