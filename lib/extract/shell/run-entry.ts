import { covers, escapeGlob, overlaps } from "../../core/policy/glob/glob.ts";
import type { NamedCommand } from "../../core/policy/named-commands.ts";
import { type Argument, exactText, spellings } from "./argument.ts";
import type { UncertainReason } from "./findings.ts";
import type { Analysis } from "./shell-state.ts";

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

function startsWith(words: string[], pattern: string[]): boolean {
  if (pattern.length > words.length) return false;
  return covers("run", [pattern.join(" ")], escapeGlob(words.slice(0, pattern.length).join(" ")));
}

function commandsOf(words: string[], { commands, findings }: Analysis): readonly NamedCommand[] {
  const found = commands(words[0] ?? "");
  findings.spend(found.length * 8);
  return found;
}

/** Adds a `run` entry of at least `shown` words. With a `reason`, it is uncertain unless a pattern names it. */
export function addRun(words: string[], shown: number, analysis: Analysis, reason?: UncertainReason): void {
  if (analysis.isStarted) return addGuardedPrefixes(words, analysis);
  const named = namedLength(words, analysis);
  const least = Math.min(Math.max(shown, named), words.length);
  const told = commandsOf(words, analysis).filter((one) => one.words.length >= least && startsWith(words, one.words));
  const longest = told.reduce((length, one) => Math.max(length, one.words.length), least);
  // A rule that compares whole entries must still find its own, however long another's is.
  const compared = told.flatMap((one) => (one.use === "text" ? [one.words.length] : []));
  for (const length of [longest, ...compared])
    analysis.findings.add("run", escapeGlob(words.slice(0, length).join(" ")));
  if (reason === "unknown_program" || reason === "project_code") analysis.opaque(escapeGlob(words[0] ?? ""));
  if (reason !== undefined && named === 0) analysis.findings.doubt(reason);
}

/** Adds an entry for another spelling of a command, if a rule or `reserved` holds back that spelling in particular. */
export function addGuardedRun(words: string[], analysis: Analysis): void {
  const isGuarded = ({ use, words: pattern }: NamedCommand): boolean =>
    use === "guarded" && pattern.length === words.length && startsWith(words, pattern);
  if (commandsOf(words, analysis).some(isGuarded)) analysis.findings.add("run", escapeGlob(words.join(" ")));
}

/** The same for each command that these words begin with. */
export function addGuardedPrefixes(words: string[], analysis: Analysis): void {
  for (const { use, words: pattern } of commandsOf(words, analysis)) {
    // A pattern that takes any program is about the one that is listed already.
    if (use === "guarded" && !/^[*?]*$/.test(pattern[0] ?? "") && startsWith(words, pattern))
      analysis.findings.add("run", escapeGlob(words.slice(0, pattern.length).join(" ")));
  }
}

/** A rule about `deploy` also holds for `bin/deploy`, `node deploy.js` and `npx deploy@2`. */
export function addGuardedProgram([file, ...words]: Argument[], analysis: Analysis): void {
  const [path] = plainWords(file ? [file] : []);
  const name = path?.replace(/^.*\//, "").replace(/(?<=.)(?:@.*|\.(?:[cm]?[jt]s|py|rb|sh|exe))$/, "");
  if (name) addGuardedPrefixes([name, ...plainWords(words)], analysis);
}

function mayAmountTo(rest: Argument[], wanted: string[]): boolean {
  const mayBe = (word: Argument, part: string): boolean =>
    word.unknown
      ? word.many === true || overlaps("call", `${word.pattern}*`, part)
      : overlaps("call", word.pattern, part);
  return wanted.every((part) => rest.some((word) => mayBe(word, part)));
}

/**
 * Past its subcommand, Holdfast does not know what a program's words mean: `make -j4 deploy` and `make $GOAL` may
 * both be `make deploy`. `rest` are the arguments after the `shown` words. `known` are commands that it does tell apart.
 */
export function doubtHiddenCommands(shown: string[], rest: Argument[], analysis: Analysis, known: string[] = []): void {
  const words = [...shown, ...plainWords(rest)];
  for (const { words: pattern, use } of commandsOf(shown, analysis)) {
    if (use !== "guarded" || pattern.length <= shown.length || startsWith(words, pattern)) continue;
    if (known.includes(pattern.join(" "))) continue;
    analysis.findings.spend(rest.length * 8);
    if (startsWith(shown, pattern.slice(0, shown.length)) && mayAmountTo(rest, pattern.slice(shown.length))) {
      analysis.findings.doubt("hidden_subcommand");
    }
  }
}
