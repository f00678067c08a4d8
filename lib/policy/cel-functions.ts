import { parse } from "@marcbachmann/cel-js";
import { refuse } from "./cel-syntax.ts";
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
} from "./cel-values.ts";
import type { Budget } from "./glob-automata.ts";

export type Builtin = (values: Value[], budget: Budget) => Value;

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

/** One of cel-js's own functions, paid for before it runs. */
function borrowed(name: string, source: string): Builtin {
  const run = parse(source);
  return (values: Value[], budget: Budget): Value => {
    if (budget.left < 0) fail();
    spend(budget, 8 + costOf(name, values));
    try {
      return checkedNumber(run({ a: values[0], b: values[1], c: values[2] }) as Value);
    } catch {
      budget.left -= FAILURE_COST;
      return fail();
    }
  };
}

function size([value = null]: Value[], budget: Budget): Value {
  if (isList(value)) return BigInt(value.length);
  if (isMap(value)) return BigInt(keysOf(value, budget).length);
  const text = asText(value);
  spend(budget, text.length / 16);
  let count = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) count += 1;
  return BigInt(count);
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
