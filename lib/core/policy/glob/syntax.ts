import type { Verb } from "../../records/scope.ts";
import { cached } from "../bounded-cache.ts";
import { splitPath } from "../paths.ts";

/** How a list's patterns are read. */
export type Dialect = "path" | "command" | "host" | "name";

export const DIALECTS: Readonly<Record<Verb, Dialect>> = {
  read: "path",
  write: "path",
  delete: "path",
  run: "command",
  fetch: "host",
  call: "name",
  tell: "name",
};

// A token is a code point or one of these.
/** One character other than the separator. */
export const ONE = -1;
/** Any run of characters without the separator. */
export const STAR = -2;
/** Any run of characters. */
export const ANY = -3;
/** The next two tokens, a separator and ANY, may be skipped together. */
export const SUBTREE = -4;

/**
 * A pattern over canonical texts, in which the separator stands before every segment or word:
 * `a/b` is "/a/b" and the workspace is "". That makes `dir/**` and `**` followed by a name the same construct.
 */
export interface Glob {
  /** "/" for paths, " " for commands, and "" where there are no segments. */
  separator: string;
  /** Where a path starts. Globs with different anchors share nothing. */
  anchor: string;
  /** `subtree` is the prefix and all below it; `open` is the prefix and anything after it. */
  shape: "literal" | "subtree" | "open" | "general";
  /** What every match starts with, after and including the anchor. */
  prefix: string;
  /** What every match ends with. For a literal, its whole text. */
  suffix: string;
  /** Runs of literal text, and wildcards. */
  pieces: (string | number)[];
  /** Spelled out on first need: most questions never reach an automaton. */
  tokens?: number[];
}

const SPECIAL = /[*?\\]/;
const PIECE = /\\[*?\\]|\*+|\?|[^*?\\]+|\\/g;
const ONLY_STARS = /^\*{2,}$/;

function append(pieces: Glob["pieces"], piece: string | number): void {
  const last = pieces.at(-1);
  if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
  else pieces.push(piece);
}

function appendText(pieces: Glob["pieces"], text: string, star: number): void {
  if (!SPECIAL.test(text)) return append(pieces, text);
  for (const [piece] of text.matchAll(PIECE)) {
    if (piece === "?") append(pieces, ONE);
    else if (piece.startsWith("*")) append(pieces, piece === "*" ? star : ANY);
    else append(pieces, piece.startsWith("\\") ? piece.slice(-1) : piece);
  }
}

function assemble(pieces: Glob["pieces"], separator: string, anchor: string): Glob {
  const [first, last] = [pieces[0], pieces.at(-1)];
  const wildcards = pieces.length - (typeof first === "string" ? 1 : 0);
  let shape: Glob["shape"] = wildcards === 0 ? "literal" : "general";
  if (wildcards === 1 && last === SUBTREE) shape = "subtree";
  if (wildcards === 1 && last === ANY) shape = "open";
  const prefix = anchor + (typeof first === "string" ? first : "");
  return { separator, anchor, shape, prefix, suffix: typeof last === "string" ? last : "", pieces, tokens: undefined };
}

function segmented(segments: string[], separator: string, anchor: string): Glob {
  const pieces: Glob["pieces"] = [];
  for (const segment of segments) {
    if (!ONLY_STARS.test(segment)) appendText(pieces, separator + segment, STAR);
    else if (pieces.at(-1) !== SUBTREE) pieces.push(SUBTREE);
  }
  return assemble(pieces, separator, anchor);
}

function parsePath(text: string): Glob {
  const { root, climbs, segments } = splitPath(text);
  const isHome = root.startsWith("~");
  return segmented(isHome ? [root, ...segments] : segments, "/", `${root.slice(0, 1)}${climbs}:`);
}

function parseName(text: string): Glob {
  const pieces: Glob["pieces"] = [];
  appendText(pieces, text, ANY);
  return assemble(pieces, "", "");
}

/** Only ASCII is folded: Unicode's case tables differ between runtimes, and a verdict must not. */
function parseHost(text: string): Glob {
  return parseName(text.replace(/[A-Z]+/g, (upper: string): string => upper.toLowerCase()).replace(/(?<=.)\.$/, ""));
}

function words(text: string): string[] {
  const found = text.split(" ").filter((word: string): boolean => word !== "");
  if (found.length === 0) return [""];
  // Unlike a path, a command has at least one word.
  return found.every((word: string): boolean => ONLY_STARS.test(word)) ? ["*", "**"] : found;
}

type Parsers = Readonly<Record<Dialect, (text: string) => Glob>>;

export const entryGlob: Parsers = {
  path: cached(parsePath),
  command: cached((text: string): Glob => segmented(words(text), " ", "")),
  host: cached(parseHost),
  name: cached(parseName),
};

/** As a pattern, a command also stands for its subcommands. As an entry it does not. */
export const patternGlob: Parsers = {
  ...entryGlob,
  command: cached((text: string): Glob => segmented([...words(text), "**"], " ", "")),
};

export function tokensOf(glob: Glob): number[] {
  if (glob.tokens !== undefined) return glob.tokens;
  const tokens: number[] = [];
  for (const piece of glob.pieces) {
    if (piece === SUBTREE) tokens.push(SUBTREE, glob.separator.charCodeAt(0), ANY);
    else if (typeof piece === "number") tokens.push(piece);
    else for (const character of piece) tokens.push(character.codePointAt(0) ?? 0);
  }
  return (glob.tokens = tokens);
}
