// The string functions that cel-js leaves to JavaScript, which counts UTF-16 units and has its own white space.
import { asText, fail, type Value } from "./values.ts";

type StringFunction = (values: Value[]) => Value;

const SURROGATE = /[\ud800-\udfff]/;
/** Unicode's White_Space, written out so that no runtime's tables decide a verdict. */
const WHITE_SPACE = /[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

function widthAt(text: string, offset: number): number {
  return (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
}

export function countCodePoints(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let count = 0;
  for (let offset = 0; offset < text.length; offset += widthAt(text, offset)) count += 1;
  return count;
}

function asInt(value: Value): number {
  return typeof value === "bigint" ? Number(value) : fail();
}

/** The UTF-16 offset of a position in code points, which may be the end of the text but not beyond it. */
function offsetOf(text: string, position: Value): number {
  const wanted = asInt(position);
  if (wanted < 0 || wanted > text.length) fail();
  if (!SURROGATE.test(text)) return wanted;
  let offset = 0;
  for (let count = 0; count < wanted; count += 1) offset += widthAt(text, offset);
  return offset > text.length ? fail() : offset;
}

function search(direction: "indexOf" | "lastIndexOf"): StringFunction {
  return ([receiver = null, sought = null, from]: Value[]): Value => {
    const [text, part] = [asText(receiver), asText(sought)];
    const start = from === undefined ? undefined : offsetOf(text, from);
    if (start === text.length && part !== "") fail();
    const found = text[direction](part, start);
    return BigInt(found < 0 ? -1 : countCodePoints(text.slice(0, found)));
  };
}

function substring([receiver = null, from = null, to]: Value[]): Value {
  const text = asText(receiver);
  const [start, end] = [offsetOf(text, from), to === undefined ? text.length : offsetOf(text, to)];
  return start > end ? fail() : text.slice(start, end);
}

function split([receiver = null, between = null, limit = -1n]: Value[]): Value {
  const [text, separator, most] = [asText(receiver), asText(between), asInt(limit)];
  if (most === 0) return [];
  const parts = separator === "" ? Array.from(text) : text.split(separator);
  if (most < 0 || parts.length <= most) return parts;
  return [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function trim([receiver = null]: Value[]): Value {
  const text = asText(receiver);
  let [start, end] = [0, text.length];
  while (start < end && WHITE_SPACE.test(text.charAt(start))) start += 1;
  while (start < end && WHITE_SPACE.test(text.charAt(end - 1))) end -= 1;
  return text.slice(start, end);
}

/** By name. A method's receiver is its first value. */
export const STRING_FUNCTIONS: ReadonlyMap<string, StringFunction> = new Map([
  ["indexOf", search("indexOf")],
  ["lastIndexOf", search("lastIndexOf")],
  ["substring", substring],
  ["split", split],
  ["trim", trim],
]);

const INT = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?inf(?:inity)?$/i;

/** Is this `int` or `double` of a text that is no such number? JavaScript reads `""` as 0 and `"0b11"` as 3. */
export function convertsNoNumber(name: string, [value]: Value[]): boolean {
  if (typeof value !== "string") return false;
  if (name === "int") return !INT.test(value);
  return name === "double" && !INFINITY.test(value) && !(DECIMAL.test(value) && Number.isFinite(Number(value)));
}
