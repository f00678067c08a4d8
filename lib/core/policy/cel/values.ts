import type { Effect, Touched } from "../../records/effect.ts";
import type { Budget } from "../glob/automata.ts";

/** JSON, plus CEL's ints as bigints and its types as symbols. */
export type Value = null | boolean | number | bigint | string | symbol | readonly Value[] | ValueMap;
export interface ValueMap {
  readonly [key: string]: Value;
}

/** A piece of evidence: a result, with the verbs of the step that it is the result of. */
export interface Cited extends Touched {
  ok: boolean;
  agent: string;
  /** The same with its masks read as plain characters. It must meet `needs` too, or a wildcard would prove anything. */
  literal?: Cited;
  /** What it proves: in one of these lists, every view must meet `needs` too. */
  proofs?: () => Cited[][];
}

export interface Frame extends Budget {
  agent: string;
  role: string;
  depth: number;
  project: string;
  effect: Effect;
  cited: Cited | undefined;
  variables: Value[];
  strictCel: boolean;
  /** Whether a comparison across types inside a list or a map was met and taken as false, or is to fail. */
  mixedTypes: "unmet" | "met" | "fail";
}

export type Run = (frame: Frame) => Value;

/** All that a failed evaluation throws. It is made once: a stack trace costs more than most rules, and a message might quote an argument. */
const FAILURE = new Error("The rule could not be evaluated.");
export const CHARACTERS_PER_STEP = 64;

export function fail(): never {
  throw FAILURE;
}

export function spend(budget: Budget, steps: number): void {
  if ((budget.left -= steps) < 0) fail();
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isMap(value: Value): value is ValueMap {
  return typeof value === "object" && value !== null && !isList(value);
}

export function isNumeric(value: Value): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

export function asBoolean(value: Value): boolean {
  return typeof value === "boolean" ? value : fail();
}

export function asText(value: Value): string {
  return typeof value === "string" ? value : fail();
}

export function typeName(value: Value): string {
  if (typeof value === "object") return value === null ? "null_type" : isList(value) ? "list" : "map";
  if (isNumeric(value)) return typeof value === "number" ? "double" : "int";
  return typeof value === "string" ? "string" : typeof value === "boolean" ? "bool" : "type";
}

export function member(owner: Value, key: Value): Value {
  let found: Value | undefined;
  if (isList(owner) && isNumeric(key)) found = owner[Number(key)];
  else if (isMap(owner) && typeof key === "string" && Object.hasOwn(owner, key)) found = owner[key];
  return found === undefined ? fail() : found;
}

/** Sorted, because the ledger stores arguments canonically and a replay must meet the keys in the same order. */
export function keysOf(map: ValueMap, budget: Budget): string[] {
  if (budget.left < 0) fail();
  const keys = Object.keys(map);
  spend(budget, 4 * keys.length);
  return keys.sort();
}

/** NaN is neither above nor below any limit, so it would pass every rule about one. */
export function checkedNumber(value: Value): Value {
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? value : fail();
  return Number.isNaN(value) ? fail() : value;
}

export type Arithmetic = "+" | "-" | "*" | "/" | "%";

function onInts(operator: Arithmetic, a: bigint, b: bigint): bigint {
  if (operator === "/" || operator === "%") return b === 0n ? fail() : operator === "/" ? a / b : a % b;
  return operator === "+" ? a + b : operator === "-" ? a - b : a * b;
}

function onDoubles(operator: Arithmetic, a: number, b: number): number {
  // Dividing by zero would show its sign, which canonical JSON does not keep.
  if (operator === "/" || operator === "%") return b === 0 ? fail() : operator === "/" ? a / b : a % b;
  return operator === "+" ? a + b : operator === "-" ? a - b : a * b;
}

export function calculate(operator: Arithmetic, a: Value, b: Value, budget: Budget): Value {
  if (typeof a === "bigint" && typeof b === "bigint") return checkedNumber(onInts(operator, a, b));
  if (isNumeric(a) && isNumeric(b)) return checkedNumber(onDoubles(operator, Number(a), Number(b)));
  if (operator !== "+") fail();
  if (isList(a) && isList(b)) {
    spend(budget, a.length + b.length);
    return a.concat(b);
  }
  spend(budget, (asText(a).length + asText(b).length) / CHARACTERS_PER_STEP);
  return asText(a) + asText(b);
}
