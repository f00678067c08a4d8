import { closingQuote, isNumberInRange } from "../core/crypto/strict-json.ts";
import { HoldfastError, messageOf } from "../core/records/errors.ts";
import { isJsonObject, type Json } from "../core/records/json.ts";

/** Where one top-level value lies in a text, and what `JSON.parse` would not tell about it. */
interface Extent {
  start: number;
  end: number;
  members: number;
  /** The start and end of each number that a double cannot hold. */
  outOfRange: [number, number][];
}

// Room for 64 levels of content in OTLP's encoding, which spends four on each.
const MAX_NESTING = 320;
// Python writes NaN and Infinity bare.
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d+)?|-?Infinity|NaN/y;
const [QUOTE, COLON] = [0x22, 0x3a];
const NUMBER_STARTS = new Set([..."-0123456789IN"].map((character) => character.charCodeAt(0)));

export const REPAIRS = {
  surrogate: "half of a surrogate pair was replaced with U+FFFD",
  duplicate: "a key was given twice, and its last value was kept",
  number: "a number out of range was kept as a string",
  control: "a raw control character in a string was kept as if escaped",
} as const;

export interface JsonDocument {
  value: Json;
  /** What had to change before the value could be hashed, as clauses for people. */
  repairs: string[];
  /** The line on which the value starts, from 1. */
  line: number;
}

// The BOM that joined files leave between values is white space to a regular expression.
const NEXT_VALUE = /\S/g;
const MAY_HOLD_SURROGATE = /\\u[dD][89a-fA-F]/;
const RAW_CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f]/g;
// Two bytes of text make an object of over fifty, so a limit on size alone does not protect the heap.
const MOST_CONTAINERS = 8_000_000;
const MAX_BISECTED = 1024 * 1024;

/** Reads exactly one JSON object or array, repairing what cannot be hashed. NUL stays. */
export function parseTolerantJson(text: string, mostContainers?: number): JsonDocument {
  const [first, second] = readJsonDocuments(text, mostContainers);
  if (!first) throw new HoldfastError("invalid", "it is empty");
  if (second) throw new HoldfastError("invalid", `a second JSON value starts on line ${second.line}`);
  return first;
}

/** Reads one JSON object or array after another: a plain document, JSON Lines, or pretty-printed values in a row. */
export function* readJsonDocuments(text: string, mostContainers: number = MOST_CONTAINERS): Generator<JsonDocument> {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  for (let from = 0; ;) {
    NEXT_VALUE.lastIndex = from;
    const next = NEXT_VALUE.exec(text);
    if (!next) return;
    for (; lineEnd !== -1 && lineEnd < next.index; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    if (next[0] !== "{" && next[0] !== "[") {
      throw new HoldfastError("invalid", `line ${line} does not start a JSON object or array`);
    }
    const extent = scanValue(text, next.index, mostContainers);
    yield readExtent(text, extent, line);
    from = extent.end;
  }
}

function readExtent(text: string, extent: Extent, line: number): JsonDocument {
  const repairs = new Set<string>();
  let source = "";
  let copied = extent.start;
  for (const [start, end] of extent.outOfRange) {
    source += `${text.slice(copied, start)}"${text.slice(start, end)}"`;
    copied = end;
    repairs.add(REPAIRS.number);
  }
  source += text.slice(copied, extent.end);
  let value = parse(source, line, repairs);
  if (MAY_HOLD_SURROGATE.test(source) || !source.isWellFormed()) value = mendSurrogates(value, repairs);
  if (countMembers(value) < extent.members) repairs.add(REPAIRS.duplicate);
  return { value, repairs: [...repairs], line };
}

function parse(source: string, line: number, repairs: Set<string>): Json {
  try {
    return JSON.parse(source) as Json;
  } catch (error) {
    const escaped = source.replace(RAW_CONTROL, (raw) => JSON.stringify(raw).slice(1, -1));
    if (escaped === source) throw syntaxError(source, line, error);
    repairs.add(REPAIRS.control);
    return parse(escaped, line, repairs);
  }
}

/** V8's own message quotes the text, which may be a secret. Ours gives only the place. */
function syntaxError(source: string, line: number, error: unknown): HoldfastError {
  const message = messageOf(error);
  const stated = /JSON at position (\d+)/.exec(message)?.[1];
  if (message.startsWith("Unexpected end") || Number(stated) >= source.length) {
    return new HoldfastError("invalid", `the JSON that starts on line ${line} is cut short`);
  }
  const before = source.slice(0, stated ? Number(stated) : findUnexpectedToken(source));
  return new HoldfastError("invalid", `it is not valid JSON near line ${line + before.split("\n").length - 1}`);
}

/** For this one error V8 states no position, so find the shortest start of the text that has it. */
function findUnexpectedToken(source: string): number {
  if (source.length > MAX_BISECTED) return 0;
  let [good, bad] = [0, source.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    try {
      JSON.parse(source.slice(0, middle));
      good = middle;
    } catch (error) {
      if (messageOf(error).startsWith("Unexpected token")) bad = middle;
      else good = middle;
    }
  }
  return good;
}

function mendSurrogates(value: Json, repairs: Set<string>): Json {
  const mend = (text: string): string => {
    if (!text.isWellFormed()) repairs.add(REPAIRS.surrogate);
    return text.toWellFormed();
  };
  if (typeof value === "string") return mend(value);
  if (Array.isArray(value)) return value.map((item) => mendSurrogates(item, repairs));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mend(key), mendSurrogates(item, repairs)]));
}

function countMembers(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  const items = Array.isArray(value) ? value : Object.values(value);
  let count = items === value ? 0 : items.length;
  for (const item of items) count += countMembers(item);
  return count;
}

/** Finds the end of the object or array at `start`. It checks no grammar: `JSON.parse` does that afterwards. */
function scanValue(text: string, start: number, mostContainers: number): Extent {
  const extent: Extent = { start, end: text.length, members: 0, outOfRange: [] };
  let depth = 0;
  let containers = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20) continue;
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === COLON) extent.members++;
    else if (NUMBER_STARTS.has(code)) at = scanNumber(text, at, extent) - 1;
    else if (code === 0x7b || code === 0x5b) {
      if (++containers > mostContainers) throw new HoldfastError("too_large", "it has too many objects and arrays");
      if (++depth > MAX_NESTING) throw new HoldfastError("invalid", `it nests more than ${MAX_NESTING} levels deep`);
    } else if ((code === 0x7d || code === 0x5d) && --depth <= 0) {
      extent.end = at + 1;
      break;
    }
  }
  return extent;
}

function scanNumber(text: string, start: number, extent: Extent): number {
  NUMBER.lastIndex = start;
  const match = NUMBER.exec(text);
  if (!match) return start + 1;
  const [digits, fraction, exponent] = match;
  const value = Number(digits);
  const vanished = value === 0 && /^-?[0.]*[1-9]/.test(digits);
  const fits = fraction || exponent ? isNumberInRange(value) && !vanished : Number.isSafeInteger(value);
  if (!fits) extent.outOfRange.push([start, start + digits.length]);
  return start + digits.length;
}
