import { HoldfastError } from "../records/errors.ts";

/** Far past any input that is let in. It turns a cycle into a refusal and not a stack overflow. */
const MAX_DEPTH = 1000;
const INSERTION_SORT_LIMIT = 24;
const NEEDS_CARE = /["\\\u0000-\u001f\ud800-\udfff]/;

/** RFC 8785. Members that are `undefined` are left out; anything else that is not JSON is refused. */
export function canonicalJson(value: unknown): string {
  return write(value, 0);
}

function write(value: unknown, depth: number): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "number":
      if (!Number.isFinite(value)) throw new HoldfastError("invalid", "A number is out of range.");
      return String(value);
    case "boolean":
      return value ? "true" : "false";
    case "object":
      if (value === null) return "null";
      if (depth >= MAX_DEPTH) throw new HoldfastError("invalid", "A value holds itself or is nested too deeply.");
      return Array.isArray(value) ? writeArray(value, depth + 1) : writeObject(value, depth + 1);
    default:
      throw new HoldfastError("invalid", `A value of type ${typeof value} has no JSON form.`);
  }
}

function quote(text: string): string {
  if (!NEEDS_CARE.test(text)) return `"${text}"`;
  if (!text.isWellFormed()) throw new HoldfastError("invalid", "A string holds a lone surrogate.");
  return JSON.stringify(text);
}

function writeArray(items: unknown[], depth: number): string {
  let text = "[";
  for (let at = 0; at < items.length; at++) text += at === 0 ? write(items[at], depth) : "," + write(items[at], depth);
  return text + "]";
}

function writeObject(object: object, depth: number): string {
  if (!isPlainObject(object)) throw new HoldfastError("invalid", "An instance of a class has no JSON form.");
  let text = "";
  for (const key of sorted(Object.keys(object))) {
    const member = object[key];
    if (member === undefined) continue;
    const { first, later } = openings.get(key) ?? openingsOf(key);
    text += (text === "" ? first : later) + write(member, depth);
  }
  return text === "" ? "{}" : text + "}";
}

/** What stands before a member's value. Records use the same few names again and again. */
const openings = new Map<string, { first: string; later: string }>();
const KEPT = { names: 1024, length: 32 };

function openingsOf(key: string): { first: string; later: string } {
  const name = quote(key);
  // Joined, as that gives one flat string where `+` would give three pieces to copy each time.
  const made = { first: ["{", name, ":"].join(""), later: [",", name, ":"].join("") };
  if (openings.size >= KEPT.names) openings.clear();
  if (key.length <= KEPT.length) openings.set(key, made);
  return made;
}

/** Also true of a plain object from another realm, whose `Object.prototype` is not ours. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** By UTF-16 code unit. Most objects are small or already in order, where this beats the built-in sort. */
function sorted(keys: string[]): string[] {
  if (keys.length > INSERTION_SORT_LIMIT) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next]!;
    let at = next;
    for (; at > 0 && keys[at - 1]! > key; at--) keys[at] = keys[at - 1]!;
    keys[at] = key;
  }
  return keys;
}
