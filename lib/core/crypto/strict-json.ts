import { HoldfastError } from "../records/errors.ts";
import type { Json } from "../records/json.ts";

export const MAX_JSON_DEPTH = 64;

const codeOf = (character: string): number => character.charCodeAt(0);
const QUOTE = codeOf('"');
const BACKSLASH = codeOf("\\");
const COLON = codeOf(":");
const OPEN_LIST = codeOf("[");
const CLOSE_LIST = codeOf("]");
const OPEN_OBJECT = codeOf("{");
const CLOSE_OBJECT = codeOf("}");
const ZERO = codeOf("0");
const NINE = codeOf("9");
const NUMBER_MARKS = [...".eE+-"].map(codeOf);
/** An integer with no more digits than this is below 2^53. */
const SAFE_DIGITS = 15;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;

/**
 * `JSON.parse`, refusing what could not be hashed unambiguously. The engine does the parsing; a duplicate key shows as
 * more members in the text than in the value. No message quotes the text.
 */
export function parseStrictJson(text: string, { maxDepth = MAX_JSON_DEPTH }: { maxDepth?: number } = {}): Json {
  const written = scan(text, maxDepth);
  const value = parse(text);
  requireWellFormed(text);
  const checkStrings = text.includes("\\u") && ESCAPED_SURROGATE.test(text);
  if (countMembers(value, checkStrings) !== written) throw refusal("has a duplicate key");
  return value;
}

/** Canonical JSON writes every number below 1e21 without an exponent, so from 2^53 up it would be an inexact integer. */
export function isNumberInRange(value: number): boolean {
  const size = Math.abs(value);
  return size <= Number.MAX_SAFE_INTEGER || (size >= 1e21 && size < Infinity);
}

function parse(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    if (text.trim() === "") throw refusal("is empty");
    const position = / JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec((error as Error).message)?.[1];
    throw refusal(position === undefined ? "is malformed or cut short" : `is malformed at character ${+position + 1}`);
  }
}

/** Checks depth and numbers, and counts the members. It runs first, so that nothing too deep is ever built. */
function scan(text: string, maxDepth: number): number {
  let members = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === COLON) members++;
    else if (code >= ZERO && code <= NINE) at = checkNumber(text, at) - 1;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if ((code === OPEN_LIST || code === OPEN_OBJECT) && ++depth > maxDepth) {
      throw refusal(`is nested more than ${maxDepth} deep`);
    }
  }
  return members;
}

export function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Returns where the number ends. One that is malformed is left for the parser to refuse. */
function checkNumber(text: string, start: number): number {
  let end = start + 1;
  let isInteger = true;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (code >= ZERO && code <= NINE) continue;
    if (!NUMBER_MARKS.includes(code)) break;
    isInteger = false;
  }
  if (isInteger && end - start <= SAFE_DIGITS) return end;
  const written = text.slice(start, end);
  const value = Number(written);
  if (Number.isNaN(value)) return end;
  const vanished = value === 0 && /^[0.]*[1-9]/.test(written);
  if (vanished || !(isInteger ? Number.isSafeInteger(value) : isNumberInRange(value))) {
    throw refusal(`has a number out of range at character ${start + 1}; write it as a string`);
  }
  return end;
}

function countMembers(value: Json | undefined, checkStrings: boolean): number {
  if (typeof value !== "object" || value === null) {
    if (checkStrings && typeof value === "string") requireWellFormed(value);
    return 0;
  }
  let members = 0;
  if (Array.isArray(value)) {
    for (const item of value) members += countMembers(item, checkStrings);
    return members;
  }
  for (const key in value) {
    if (!Object.prototype.hasOwnProperty.call(value, key)) continue;
    if (checkStrings) requireWellFormed(key);
    members += 1 + countMembers(value[key], checkStrings);
  }
  return members;
}

function requireWellFormed(text: string): void {
  if (!text.isWellFormed()) throw refusal("has a lone surrogate");
}

function refusal(fault: string): HoldfastError {
  return new HoldfastError("invalid", `The JSON ${fault}.`);
}
