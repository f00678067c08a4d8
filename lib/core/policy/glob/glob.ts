import type { Verb } from "../../records/scope.ts";
import { freshBudget, globsCover, globsOverlap } from "./relations.ts";
import { DIALECTS, entryGlob, patternGlob } from "./syntax.ts";

export { normalisePath } from "../paths.ts";

/** The pattern that matches only this text. */
export function escapeGlob(text: string): string {
  return /[*?\\]/.test(text) ? text.replace(/[*?\\]/g, "\\$&") : text;
}

/** May any of what the entry stands for match the pattern? Yes, if that is too costly to find out. */
export function overlaps(verb: Verb, entry: string, pattern: string): boolean {
  const dialect = DIALECTS[verb];
  return globsOverlap(entryGlob[dialect](entry), patternGlob[dialect](pattern), freshBudget()) ?? true;
}

/** Does all that the entry stands for match one pattern or another? No, if that is too costly to find out. */
export function covers(verb: Verb, patterns: readonly string[], entry: string): boolean {
  const dialect = DIALECTS[verb];
  return globsCover(patterns.map(patternGlob[dialect]), entryGlob[dialect](entry), freshBudget()) ?? false;
}
