import type { Command, Word, WordPart } from "unbash";
import { type Facts, OPTIONS, without } from "./facts.ts";

/** Ends the reading of a command after which no name or status can be trusted. */
export class NothingProven extends Error {}

/** After one of these, a program's name may stand for something else, or the shell may choose its own status. */
const REDEFINING = /^(?:eval|trap|alias|hash|enable|autoload|setopt|unsetopt|emulate|fc|logout|bye)$/;
/** Scripts that only select a toolchain, which is trusted as the project's own files are. */
const ACTIVATION = /(?:^|\/)(?:bin\/activate|nvm\.sh|\.cargo\/env)$/;
const HARMLESS_SHOPT = /^(?:-[supq]+|nullglob|dotglob|extglob|globstar|nocasematch)$/;
const SET_FLAGS = /^[-+][aefCmuvxE]*o?$/;
const SET_NAMES = /^(?:errexit|errtrace|nounset|pipefail|xtrace|verbose|noglob|noclobber|allexport)$/;

function isFixed(part: WordPart): boolean {
  return part.type === "DoubleQuoted" ? part.parts.every(isFixed) : /^(?:Literal|SingleQuoted)$/.test(part.type);
}

/** A command's words, each undefined unless it is the same in every run. */
export function fixedWords({ name, args }: Command): (string | undefined)[] {
  const fixed = (word: Word): string | undefined => ((word.parts ?? []).every(isFixed) ? word.value : undefined);
  return (name ? [name, ...args] : []).map((word) => (word.type === "Word" ? fixed(word) : undefined));
}

export function assertNoRedefinition([name = "", ...rest]: (string | undefined)[], last: string): void {
  const sources = (name === "source" || name === ".") && !(rest.length === 1 && ACTIVATION.test(last));
  const setsOptions = name === "shopt" && !rest.every((word) => HARMLESS_SHOPT.test(word ?? ""));
  if (sources || setsOptions || REDEFINING.test(name)) throw new NothingProven();
}

/** The facts after `set`, or a new shell, has read these options. */
export function withOptions(before: Facts, words: (string | undefined)[]): Facts {
  let facts = before;
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const flags = words[at] ?? "";
    const name = flags.endsWith("o") ? (words[++at] ?? "") : undefined;
    if (!SET_FLAGS.test(flags) || (name !== undefined && !SET_NAMES.test(name))) throw new NothingProven();
    for (const [option, { on, off }] of Object.entries(OPTIONS)) {
      if (name !== option && !(option === "errexit" && flags.includes("e"))) continue;
      facts = without(facts, on | off) | (flags.startsWith("-") ? on : off);
    }
  }
  return facts;
}
