import { DIALECTS } from "../../core/policy/glob/syntax.ts";
import type { Verb } from "../../core/records/scope.ts";

const MOST_PATTERNS = 8;
const MOST_SINGLE_FILES = 2;

/** A wildcard in an effect is a shell's glob or a masked value. Either way, nobody saw what it stood for. */
export function hasWildcard(entry: string): boolean {
  return /[*?]/.test(entry.replace(/\\./g, ""));
}

function isInWorkspace(path: string): boolean {
  return !/^(?:[/~]|\.\.(?:\/|$))/.test(path);
}

function sharedFolder(paths: readonly string[]): string {
  const folders = paths.map((path) => path.split("/").slice(0, -1));
  const [first = []] = folders;
  const end = first.findIndex((name, depth) => folders.some((folder) => folder[depth] !== name));
  return first.slice(0, end < 0 ? undefined : end).join("/");
}

/** The least that covers the entries: themselves if they are few, else the folder that holds them all. For widening. */
export function tightPatterns(verb: Verb, entries: readonly string[]): string[] | undefined {
  const distinct = [...new Set(entries)].sort();
  if (distinct.some(hasWildcard)) return undefined;
  if (DIALECTS[verb] === "path" && distinct.length > MOST_SINGLE_FILES && distinct.every(isInWorkspace)) {
    const folder = sharedFolder(distinct);
    if (folder !== "") return [`${folder}/**`];
  }
  return distinct.length <= MOST_PATTERNS ? distinct : undefined;
}

/** The top folders of paths, which leave room for their like, and other entries as they are. For narrowing. */
export function roomyPatterns(verb: Verb, entries: readonly string[]): string[] | undefined {
  const headOf = (entry: string): string => (DIALECTS[verb] === "path" ? (entry.split("/")[0] ?? entry) : entry);
  if (entries.some((entry) => hasWildcard(headOf(entry)) || headOf(entry) === ".")) return undefined;
  const patterns = new Set(
    entries.map((entry) => (DIALECTS[verb] === "path" && entry.includes("/") ? `${headOf(entry)}/**` : headOf(entry))),
  );
  const needed = [...patterns].filter((pattern) => !patterns.has(`${pattern}/**`)).sort();
  return needed.length <= MOST_PATTERNS ? needed : undefined;
}
