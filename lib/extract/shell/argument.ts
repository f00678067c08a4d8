import { escapeGlob } from "../../core/policy/glob/glob.ts";

/** A word after expansion, as a program would receive it. */
export interface Argument {
  /** Its value as a glob. When `unknown`, only the part before the first unresolved expansion. */
  pattern: string;
  unknown?: boolean;
  /** Unknown, but surely a number. */
  numeric?: boolean;
  /** Its unknown part is a branch's name, a hash or an issue's number, and so no option. It may be empty. */
  identifier?: boolean;
  /** It may stand for several arguments. */
  many?: boolean;
  /** It stands for file names that were then split at white space, so a crafted name could add another path. */
  split?: boolean;
}

/** What a command prints, where that is known: fixed text, an identifier, or the names of files. */
export type Stream = { text: string } | { isIdentifier: true } | { names: Argument[]; separator: "\n" | "\0" };

/** Stands for the workspace's absolute path, as in `$PWD`. No command can contain it. */
export const WORKSPACE = "\0";

export const UNKNOWN: Argument = { pattern: "", unknown: true };
export const SOME_NUMBER: Argument = { pattern: "", unknown: true, numeric: true };

export function literal(text: string): Argument {
  return { pattern: escapeGlob(text) };
}

/** Its characters, with wildcards as they were typed. */
export function textOf({ pattern }: Argument): string {
  return pattern.includes("\\") ? pattern.replace(/\\([*?\\])/g, "$1") : pattern;
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]/.test(pattern.replace(/\\./gs, ""));
}

/** Its one possible value, if it has only one. */
export function exactText(argument: Argument | undefined): string | undefined {
  return argument === undefined || argument.unknown || hasWildcard(argument.pattern) ? undefined : textOf(argument);
}

export function withPattern(argument: Argument, pattern: string): Argument {
  return { ...argument, pattern };
}

/** Reads text as a glob, the way that the shell reads an unquoted variable and `find` reads `-name`. */
export function globFromText(text: string): string {
  const [open, close] = [text.indexOf("["), text.lastIndexOf("]")];
  const plain = (part: string): string =>
    part.replace(/\\(.?)/gs, (_: string, next: string): string => escapeGlob(next));
  if (open < 0 || close < open + 2) return plain(text);
  // Where one bracket ends and the next begins is subtle, so all between the outermost pair is left open.
  const between = text.slice(open, close + 1);
  const simple = /^\[[\w!^.-]+\]$/.test(between) && text[open - 1] !== "\\";
  const wildcard = simple ? "?" : between.includes("/") ? "**" : "*";
  const [before, after] = [plain(text.slice(0, open)), plain(text.slice(close + 1))];
  return wildcard === "*"
    ? `${before.replace(/(?<!\\)\*$/, "")}*${after.replace(/^\*/, "")}`
    : before + wildcard + after;
}

/** Tables list spellings in one string, separated by white space. */
export function spellings(list: string | undefined): string[] {
  return list?.split(/\s+/).filter((spelling: string): boolean => spelling !== "") ?? [];
}
