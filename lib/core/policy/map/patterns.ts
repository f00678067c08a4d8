import type { Verb } from "../../records/scope.ts";
import type { Answer, Budget } from "../glob/automata.ts";
import { globsCover, globsOverlap } from "../glob/relations.ts";
import { DIALECTS, entryGlob, patternGlob, SUBTREE, type Glob } from "../glob/syntax.ts";
import { fail } from "../cel/values.ts";

/** A pattern of a map, as one of its verbs reads it. */
export interface MapPattern {
  text: string;
  glob: Glob;
  /** It matches below any root, and not only in the project. */
  isAnywhere: boolean;
}

/** Only ASCII is folded: Unicode's case tables differ between runtimes, and a verdict must not. */
export function foldCase(text: string): string {
  return text.replace(/[A-Z]+/g, (upper: string): string => upper.toLowerCase());
}

/** Paths are read broadly where a match holds a step back: without regard to case, and also outside the project. */
export function readsBroadly(verb: Verb, holdsBack: boolean): boolean {
  return holdsBack && DIALECTS[verb] === "path";
}

export function mapPattern(written: string, verb: Verb, holdsBack: boolean): MapPattern {
  const isBroad = readsBroadly(verb, holdsBack);
  const text = isBroad ? foldCase(written) : written;
  const glob = patternGlob[DIALECTS[verb]](text);
  return {
    text,
    glob,
    isAnywhere: isBroad && text.startsWith("**/") && glob.pieces[0] === SUBTREE && glob.pieces.length > 1,
  };
}

export function mapEntry(written: string, verb: Verb, holdsBack: boolean): { text: string; glob: Glob } {
  const text = readsBroadly(verb, holdsBack) ? foldCase(written) : written;
  return { text, glob: entryGlob[DIALECTS[verb]](text) };
}

/** The pattern's glob, started where the entry starts if it matches anywhere. */
export function globFor({ glob, isAnywhere }: MapPattern, { anchor }: Glob): Glob {
  return isAnywhere && anchor !== glob.anchor ? { ...glob, anchor, prefix: anchor } : glob;
}

/** Most entries are plain paths that lack a pattern's fixed text. That answer costs no steps. */
function lacksFixedText(entry: Glob, { glob }: MapPattern): boolean {
  const isMissing = (piece: string | number): boolean => typeof piece === "string" && !entry.suffix.includes(piece);
  return entry.shape === "literal" && glob.pieces.some(isMissing);
}

function known(answer: Answer): boolean {
  return answer ?? fail();
}

/** These two throw if the budget runs out. */
export function touchesPattern(entry: Glob, pattern: MapPattern, budget: Budget): boolean {
  return !lacksFixedText(entry, pattern) && known(globsOverlap(entry, globFor(pattern, entry), budget));
}

export function liesInside(entry: Glob, patterns: readonly MapPattern[], budget: Budget): boolean {
  const near = patterns.flatMap((pattern: MapPattern): Glob | [] =>
    lacksFixedText(entry, pattern) ? [] : globFor(pattern, entry),
  );
  // Asking one pattern at a time is far cheaper than asking their union, and mostly enough.
  if (near.some((glob: Glob): boolean => known(globsCover([glob], entry, budget)))) return true;
  if (entry.shape === "literal") return false;
  const touched = near.filter((glob: Glob): boolean => known(globsOverlap(entry, glob, budget)));
  return touched.length > 1 && known(globsCover(touched, entry, budget));
}
