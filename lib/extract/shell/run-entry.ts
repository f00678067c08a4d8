import { covers, escapeGlob } from "../../policy/glob.ts";
import { type Argument, exactText, spellings } from "./argument.ts";
import type { UncertainReason } from "./findings.ts";
import type { Analysis } from "./world.ts";

const MAX_WORDS = 8;
const MAX_WORD_LENGTH = 256;

/** The leading arguments that can be words of a `run` entry. */
export function plainWords(words: Argument[]): string[] {
  const texts: string[] = [];
  for (const word of words.slice(0, MAX_WORDS)) {
    const text = exactText(word);
    if (!text || text.length > MAX_WORD_LENGTH || /[\s\p{Cc}]/u.test(text)) break;
    texts.push(text);
  }
  return texts;
}

/** How many of these words the longest pattern that names them has. Zero when only `*` would allow them. */
export function namedLength(words: string[], { runPatterns, findings }: Analysis): number {
  let longest = 0;
  findings.spend(runPatterns.length);
  for (const pattern of runPatterns) {
    const parts = spellings(pattern);
    if (parts.length <= longest || /^[*?]*$/.test(parts[0] ?? "")) continue;
    if (!/[*?\\]/.test(pattern) && parts[0] !== words[0]) continue;
    if (covers("run", [pattern], escapeGlob(words.slice(0, parts.length).join(" ")))) longest = parts.length;
  }
  return longest;
}

/** Adds a `run` entry of at least `shown` words. With a `reason`, it is uncertain unless a pattern names it. */
export function addRun(words: string[], shown: number, analysis: Analysis, reason?: UncertainReason): void {
  const named = namedLength(words, analysis);
  analysis.findings.add("run", escapeGlob(words.slice(0, Math.max(shown, named)).join(" ")));
  if (reason !== undefined && named === 0) analysis.findings.doubt(reason);
}
