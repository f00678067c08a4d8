import { closingQuote } from "../core/crypto/strict-json.ts";
import { isNumberInRange } from "../core/crypto/strict-json.ts";
import { HoldfastError } from "../core/records/errors.ts";

/** Where one top-level value lies in a text, and what `JSON.parse` would not tell about it. */
export interface Extent {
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

/** Finds the end of the object or array at `start`. It checks no grammar: `JSON.parse` does that afterwards. */
export function scanValue(text: string, start: number, mostContainers: number): Extent {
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
