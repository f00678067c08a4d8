import { parse } from "@marcbachmann/cel-js";
import { convertsNoNumber, countCodePoints, STRING_FUNCTIONS } from "./strings.ts";
import { refuse } from "./syntax.ts";
import {
  asText,
  CHARACTERS_PER_STEP,
  checkedNumber,
  fail,
  isList,
  isMap,
  keysOf,
  spend,
  typeName,
  type Value,
  type Frame,
} from "./values.ts";
import type { Budget } from "../glob/automata.ts";

export type Builtin = (values: Value[], frame: Frame) => Value;

/** Left out: timestamps, which read the machine's time zone; bytes; and `cel.bind`, which can double a value at each level. */
const CONVERSIONS: ReadonlySet<string> = new Set(["bool", "double", "int", "string"]);
const SEARCHES: ReadonlySet<string> = new Set(["contains", "indexOf", "lastIndexOf", "split"]);
const METHODS: ReadonlySet<string> = new Set([...SEARCHES, "startsWith", "endsWith", "trim", "substring", "join"]);
/** cel-js builds an error with a stack trace. */
const FAILURE_COST = 500;

function lengthOf(value: Value | undefined): number {
  return typeof value === "string" ? value.length : 0;
}

function costOf(name: string, [first = null, second]: Value[]): number {
  if (isMap(first)) fail();
  if (isList(first)) {
    const length = (sum: number, item: Value): number => sum + asText(item).length + lengthOf(second);
    return first.length + (name === "join" ? first.reduce(length, 0) : fail()) / CHARACTERS_PER_STEP;
  }
  if (name === "startsWith" || name === "endsWith") return lengthOf(second) / CHARACTERS_PER_STEP;
  if (name === "split") return (lengthOf(first) * Math.ceil((lengthOf(second) + 1) / 16)) / 4;
  const passes = SEARCHES.has(name) ? Math.ceil((lengthOf(second) + 1) / 16) : CONVERSIONS.has(name) ? 16 : 1;
  return (lengthOf(first) * passes) / CHARACTERS_PER_STEP;
}

/** One of cel-js's functions, or ours where that one departs from CEL. Both cost the same, paid before they run. */
function borrowed(name: string, source: string): Builtin {
  const run = parse(source);
  const specified = STRING_FUNCTIONS.get(name);
  return (values: Value[], frame: Frame): Value => {
    if (frame.left < 0) fail();
    spend(frame, 8 + costOf(name, values));
    try {
      if (frame.strictCel && specified) return specified(values);
      if (frame.strictCel && convertsNoNumber(name, values)) fail();
      return checkedNumber(run({ a: values[0], b: values[1], c: values[2] }) as Value);
    } catch {
      frame.left -= FAILURE_COST;
      return fail();
    }
  };
}

function size([value = null]: Value[], budget: Budget): Value {
  if (isList(value)) return BigInt(value.length);
  if (isMap(value)) return BigInt(keysOf(value, budget).length);
  const text = asText(value);
  spend(budget, text.length / 16);
  return BigInt(countCodePoints(text));
}

/** cel-js folds all of Unicode here, by tables that differ between runtimes. */
function recase(letters: RegExp, change: (text: string) => string): Builtin {
  return ([value = null]: Value[], budget: Budget): Value => {
    spend(budget, lengthOf(value) / 4);
    return asText(value).replace(letters, change);
  };
}

/** A function by name. A method's receiver is its first value. */
export function builtin(name: string, valueCount: number, form: "call" | "rcall"): Builtin {
  if (name === "size") return size;
  if (name === "dyn") return ([value = null]: Value[]): Value => value;
  if (name === "type") return ([value = null]: Value[]): Value => Symbol.for(typeName(value));
  if (name === "lowerAscii") return recase(/[A-Z]+/g, (text: string): string => text.toLowerCase());
  if (name === "upperAscii") return recase(/[a-z]+/g, (text: string): string => text.toUpperCase());
  if (form === "call" && CONVERSIONS.has(name)) return borrowed(name, `${name}(a)`);
  if (form === "rcall" && METHODS.has(name)) {
    return borrowed(name, `a.${name}(${["b", "c"].slice(0, valueCount - 1).join(", ")})`);
  }
  return refuse(`${name}() is not available in rules`);
}
