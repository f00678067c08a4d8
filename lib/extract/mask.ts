import type { Dialect } from "../core/policy/glob/syntax.ts";
import { isJsonObject, type Json } from "../core/records/json.ts";
import type { LabelMatcher } from "./labels/matcher.ts";
import type { Match } from "./labels/spans.ts";

/** Replaces each stretch that labels matched, with overlaps merged so that no part survives. */
export function replaceMatches(text: string, matches: readonly Match[], by: (match: Match) => string): string {
  const merged: Match[] = [];
  for (const match of matches.toSorted((first, second) => first.start - second.start)) {
    const last = merged.at(-1);
    if (last && match.start <= last.end) last.end = Math.max(last.end, match.end);
    else merged.push({ ...match });
  }
  let result = "";
  let position = 0;
  for (const match of merged) {
    result += text.slice(position, match.start) + by(match);
    position = match.end;
  }
  return result + text.slice(position);
}

/** Where a path starts from. No wildcard stands for it, so masking it would move the path into the workspace. */
const ANCHOR = /^(?:[/~]|(?:\.\.?(?:\/|$))+)/;

/** A labelled part of an entry becomes a wildcard, so the entry still touches all that the real one did. */
export function maskEntry(entry: string, matcher: Pick<LabelMatcher, "find">, dialect: Dialect = "path"): string {
  const matches = matcher.find(entry);
  if (matches.length === 0) return entry;
  const kept = dialect === "path" ? (ANCHOR.exec(entry)?.[0].length ?? 0) : 0;
  const whole = matches
    .filter(({ end }) => end > kept)
    .map((match) => {
      let start = Math.max(match.start, kept);
      // An escape that a match cuts in two would turn the wildcard into a literal.
      while (entry[start - 1] === "\\") start -= 1;
      return { ...match, start };
    });
  const crossing = dialect === "command" ? / |\*\*/ : /\/|\*\*/;
  return replaceMatches(entry, whole, ({ start, end }) => (crossing.test(entry.slice(start, end)) ? "**" : "*"));
}

export function maskText(text: string, matches: readonly Match[]): string {
  return matches.length === 0 ? text : replaceMatches(text, matches, ({ label }) => `[masked:${label}]`);
}

/** Masks strings, keys and numbers. A labelled number becomes a string. */
export function maskJson(value: Json, find: (text: string) => Match[]): Json {
  if (Array.isArray(value)) return value.map((item) => maskJson(item, find));
  if (isJsonObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [maskText(key, find(key)), maskJson(item, find)]),
    );
  }
  if (typeof value !== "string" && typeof value !== "number") return value;
  const matches = find(String(value));
  return matches.length === 0 ? value : maskText(String(value), matches);
}
