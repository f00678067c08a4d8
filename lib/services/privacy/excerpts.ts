import type { Match } from "../../extract/labels/matcher.ts";
import { maskSlice } from "./masker.ts";

const MOST_WORDS = 400;

/** A sentence is quoted without its line breaks and emphasis, so it is looked for by its words. */
function locate(whole: string, excerpt: string): { start: number; end: number } | undefined {
  const start = whole.indexOf(excerpt);
  if (start >= 0) return { start, end: start + excerpt.length };
  const words = excerpt.match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0 || words.length > MOST_WORDS) return undefined;
  const found = new RegExp(`${words.join(String.raw`[^\p{L}\p{N}]{0,24}`)}[.!?]?`, "u").exec(whole);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}

/** Masks a sentence by its place in the text that it came from, since a value may run across a sentence's end. */
export function maskExcerpt(excerpt: string, { whole, matches }: { whole: string; matches: readonly Match[] }): string {
  if (matches.length === 0) return excerpt;
  const place = locate(whole, excerpt);
  if (place) return maskSlice(whole, matches, place.start, place.end);
  const everywhere = matches.map(({ label }) => ({ label, start: 0, end: Infinity }));
  return maskSlice(excerpt, everywhere, 0, excerpt.length);
}
