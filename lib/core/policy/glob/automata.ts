import { ANY, ONE, STAR, SUBTREE, tokensOf, type Glob } from "./syntax.ts";

/** Work left, counted in steps and never by a clock, so that every machine gives the same answer. */
export interface Budget {
  left: number;
}

/** `undefined` means that the budget ran out. */
export type Answer = boolean | undefined;

const END = -5;
/** A character that no pattern names. Whatever matches it matches every other, so it is the only one worth trying. */
const FRESH = 0x110000;
const NO_SEPARATOR = 0x110001;
const SLASH = 0x2f;
const DOT = 0x2e;
/** Remembering a state of a search costs about this many steps of a match. */
const STATE_COST = 8;

// A second automaton keeps the searches to well-formed texts: no empty segment, and no "." or ".." in a path.
const [AT_START, IN_NAME, AFTER_SEPARATOR, AFTER_DOT, AFTER_DOTS, MALFORMED] = [0, 1, 2, 3, 4, 5];

function nextForm(form: number, symbol: number, separator: number): number {
  if (symbol === separator) return form <= IN_NAME ? AFTER_SEPARATOR : MALFORMED;
  if (separator !== SLASH || symbol !== DOT) return IN_NAME;
  return form === AFTER_SEPARATOR ? AFTER_DOT : form === AFTER_DOT ? AFTER_DOTS : IN_NAME;
}

function separatorOf(glob: Glob): number {
  return glob.separator === "" ? NO_SEPARATOR : glob.separator.charCodeAt(0);
}

/** The position after reading a symbol, or -1. */
function advance(tokens: number[], position: number, symbol: number, separator: number): number {
  const token = tokens[position];
  if (token === symbol || (token === ONE && symbol !== separator)) return position + 1;
  return token === ANY || (token === STAR && symbol !== separator) ? position : -1;
}

/** The position reached by skipping an optional token, or -1. */
function skip(tokens: number[], position: number): number {
  const token = tokens[position];
  return token === STAR || token === ANY ? position + 1 : token === SUBTREE ? position + 3 : -1;
}

/** Adds a position and all that it reaches without reading. */
function enter(tokens: number[], start: number, positions: Set<number>): void {
  for (let position = start; position >= 0 && !positions.has(position); position = skip(tokens, position)) {
    positions.add(position);
    if (tokens[position] === SUBTREE) positions.add(position + 1);
  }
}

function advanceAll(tokens: number[], from: Iterable<number>, symbol: number, separator: number): Set<number> {
  const positions = new Set<number>();
  for (const position of from) enter(tokens, advance(tokens, position, symbol, separator), positions);
  return positions;
}

/** Most questions that reach an automaton are this one, so it marks positions in an array and builds no sets. */
export function matchesText(glob: Glob, text: string, budget: Budget): Answer {
  const [tokens, separator] = [tokensOf(glob), separatorOf(glob)];
  if ((budget.left -= tokens.length / STATE_COST) < 0) return undefined;
  const reachedAfter = new Array<number>(tokens.length + 1).fill(-1);
  let positions: number[] = [];
  let read = 0;
  const reach = (start: number): void => {
    for (let position = start; position >= 0 && reachedAfter[position] !== read; position = skip(tokens, position)) {
      reachedAfter[position] = read;
      positions.push(position);
      if (tokens[position] === SUBTREE) positions.push(position + 1);
    }
  };
  reach(0);
  while (read < text.length) {
    if ((budget.left -= positions.length) < 0) return undefined;
    const symbol = text.codePointAt(read) ?? 0;
    const previous = positions;
    read += symbol > 0xffff ? 2 : 1;
    positions = [];
    for (const position of previous) reach(advance(tokens, position, symbol, separator));
    if (positions.length === 0) return false;
  }
  return reachedAfter[tokens.length] === read;
}

/** Searches the product of the two automata for a text that both accept. */
export function shareText(first: Glob, second: Glob, budget: Budget): Answer {
  const [left, right, separator] = [tokensOf(first), tokensOf(second), separatorOf(first)];
  const seen = new Set<number>();
  const pending: [number, number, number][] = [];
  const visit = (inLeft: number, inRight: number, form: number): void => {
    const key = (inLeft * (right.length + 1) + inRight) * MALFORMED + form;
    if (inLeft < 0 || inRight < 0 || form === MALFORMED || seen.has(key)) return;
    seen.add(key);
    pending.push([inLeft, inRight, form]);
  };
  visit(0, 0, AT_START);
  for (let state = pending.pop(); state !== undefined; state = pending.pop()) {
    if ((budget.left -= STATE_COST) < 0) return undefined;
    const [inLeft, inRight, form] = state;
    if (inLeft === left.length && inRight === right.length && form <= IN_NAME) return true;
    visit(skip(left, inLeft), inRight, form);
    visit(inLeft, skip(right, inRight), form);
    if (left[inLeft] === SUBTREE) visit(inLeft + 1, inRight, form);
    if (right[inRight] === SUBTREE) visit(inLeft, inRight + 1, form);
    const literal = Math.max(left[inLeft] ?? END, right[inRight] ?? END);
    for (const symbol of literal >= 0 ? [literal] : [FRESH, separator]) {
      if (symbol === NO_SEPARATOR) continue;
      const [nextLeft, nextRight] = [
        advance(left, inLeft, symbol, separator),
        advance(right, inRight, symbol, separator),
      ];
      visit(nextLeft, nextRight, nextForm(form, symbol, separator));
    }
  }
  return false;
}

/** Searches for a text that the entry accepts and no pattern does, running the patterns as one subset automaton. */
export function unionContains(patterns: readonly Glob[], entry: Glob, budget: Budget): Answer {
  const [inner, separator] = [tokensOf(entry), separatorOf(entry)];
  const outer: number[] = [];
  const starts = new Set<number>();
  for (const pattern of patterns) {
    const [start, tokens] = [outer.length, tokensOf(pattern)];
    if ((budget.left -= tokens.length) < 0) return undefined;
    for (const token of tokens) outer.push(token);
    outer.push(END);
    enter(outer, start, starts);
  }
  const seen = new Set<string>();
  const pending: [number, Set<number>, number][] = [[0, starts, AT_START]];
  for (let state = pending.pop(); state !== undefined; state = pending.pop()) {
    const [position, positions, form] = state;
    if (position < 0 || form === MALFORMED) continue;
    if ((budget.left -= STATE_COST + 2 * positions.size) < 0) return undefined;
    const sorted = [...positions].sort((a: number, b: number): number => a - b);
    const key = `${position} ${form} ${sorted.join()}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const token = inner[position] ?? END;
    if (token === END && form <= IN_NAME && !sorted.some((at: number): boolean => outer[at] === END)) return false;
    for (const symbol of token >= 0 ? [token] : [separator, FRESH]) {
      const next = symbol === NO_SEPARATOR ? -1 : advance(inner, position, symbol, separator);
      if (next >= 0)
        pending.push([next, advanceAll(outer, sorted, symbol, separator), nextForm(form, symbol, separator)]);
    }
    if (token === SUBTREE) pending.push([position + 1, positions, form]);
    pending.push([skip(inner, position), positions, form]);
  }
  return true;
}
