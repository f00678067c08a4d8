// What `named` and `sweeping` mean for paths. `rm -r dist` may delete a test, but only `rm -r tests` names one.
import type { Budget } from "../glob/automata.ts";
import { entryGlob, type Glob } from "../glob/syntax.ts";
import { splitPath, type PathParts } from "../paths.ts";
import { liesInside, touchesPattern, type MapPattern } from "./patterns.ts";

const ONLY_WILDCARDS = /^[*?]+$/;
const TREE = /^\*{2,}$/;

function globOf({ root, climbs }: PathParts, segments: string[]): Glob {
  return entryGlob.path([root || ".", ...Array<string>(climbs).fill(".."), ...segments].join("/"));
}

function nameGlob(segment: string): Glob {
  return entryGlob.path(`./${segment}`);
}

function isFixed(segment: string): boolean {
  return !/[*?]/.test(segment) || nameGlob(segment).shape === "literal";
}

function isOutside({ root, climbs }: PathParts): boolean {
  return root !== "" || climbs > 0;
}

/** Does it range over every folder of the project? */
export function isSweeping(entry: string): boolean {
  if (!entry.includes("**")) return false;
  const parts = splitPath(entry);
  const [first = ""] = parts.segments;
  return !isOutside(parts) && /^\*+$/.test(first) && parts.segments.some((name: string): boolean => TREE.test(name));
}

/** A pattern, with what `names` asks of it. */
export interface NamedPattern extends MapPattern {
  /** The folders on the way to it, such as `.github` for a workflow. */
  folders: MapPattern[];
  segments: string[];
}

export function namedPattern(pattern: MapPattern): NamedPattern {
  const parts = splitPath(pattern.text);
  const folders = parts.segments.flatMap((_segment: string, length: number): MapPattern | [] => {
    const above = parts.segments.slice(0, length);
    const saysWhere = isOutside(parts) || above.some((name: string): boolean => !ONLY_WILDCARDS.test(name));
    return saysWhere && !TREE.test(above.at(-1) ?? "") ? { ...pattern, glob: globOf(parts, above) } : [];
  });
  return {
    ...pattern,
    folders,
    segments: parts.segments.filter((name: string): boolean => !ONLY_WILDCARDS.test(name)),
  };
}

function meet(one: string, other: string, budget: Budget): boolean {
  return touchesPattern(nameGlob(one), { text: other, glob: nameGlob(other), isAnywhere: false }, budget);
}

/** Is an entry's segment picked for the name that a pattern's segment spells, as `.en*` is for `.env`? */
function aimsAt(segment: string, target: string, budget: Budget): boolean {
  if (/^[*?][*?.]*$/.test(segment) || !meet(segment, target, budget)) return false;
  if (!/^[*?]/.test(segment) && !/^[*?]/.test(target)) return true;
  const bare = target.replaceAll("*", "");
  // `*.go` picks a language, and not `*_test.go`.
  if (/^\*\.[^.*?]+$/.test(segment)) return segment.slice(1) === bare;
  // The `.k*` of `server.k*` aims at `*.key`.
  const endings = (segment.match(/\.[^.*?][^.]*/g) ?? []).filter((ending: string): boolean => !isFixed(ending));
  const isAimed = (ending: string): boolean => meet(ending, bare.replace(/\.$/, ""), budget);
  return meet(segment, bare, budget) || endings.some(isAimed);
}

/** An entry without the "and all below it" at its end. */
export interface Stem {
  glob: Glob;
  /** The folder above its first wildcard, and the segments from there on. */
  fixed: Glob;
  open: string[];
}

export function stemOf(entry: string): Stem {
  const parts = splitPath(entry);
  const segments = parts.segments.slice(
    0,
    parts.segments.findLastIndex((name: string): boolean => !TREE.test(name)) + 1,
  );
  const firstOpen = segments.findIndex((name: string): boolean => !isFixed(name));
  const length = firstOpen < 0 ? segments.length : firstOpen;
  return {
    glob: globOf(parts, segments),
    fixed: globOf(parts, segments.slice(0, length)),
    open: segments.slice(length),
  };
}

/** Does the entry touch the pattern because its stem is a match, it holds the match's folder, or it aims at it? */
export function names(entry: Glob, stem: Stem, pattern: NamedPattern, budget: Budget): boolean {
  const isNamed =
    liesInside(stem.glob, [pattern], budget) ||
    liesInside(stem.fixed, pattern.folders, budget) ||
    (stem.open.some((segment: string): boolean =>
      pattern.segments.some((target: string): boolean => aimsAt(segment, target, budget)),
    ) &&
      [pattern, ...pattern.folders].some((one: MapPattern): boolean => touchesPattern(stem.glob, one, budget)));
  return isNamed && touchesPattern(entry, pattern, budget);
}
