import { HoldfastError } from "../records/errors.ts";

/** Far past any input that is let in. It turns a cycle into a refusal and not a stack overflow. */
const MAX_DEPTH = 1000;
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
  const members = Object.values(object);
  let text = "";
  for (const { place, first, later } of layoutOf(Object.keys(object))) {
    const member = members[place];
    if (member !== undefined) text += (text === "" ? first : later) + write(member, depth);
  }
  return text === "" ? "{}" : text + "}";
}

/** An object's members in canonical order: where each is among its values, and what is written before it. */
type Layout = { place: number; first: string; later: string }[];

/** By last key. Records come in the same few shapes again and again. */
const layouts = new Map<string | undefined, { keys: string[]; layout: Layout }[]>();
const KEPT = { lastKeys: 128, shapes: 16, keys: 32, keyLength: 32 };

function layoutOf(keys: string[]): Layout {
  const last = keys.at(-1);
  const known = layouts.get(last) ?? [];
  for (const shape of known) if (isSameList(shape.keys, keys)) return shape.layout;

  const layout = keys
    .map((key, place) => ({ key, place }))
    // By UTF-16 code unit.
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    // Joined, as that gives one flat string where `+` would give three pieces to copy each time.
    .map(({ key, place }) => {
      const name = quote(key);
      return { place, first: ["{", name, ":"].join(""), later: [",", name, ":"].join("") };
    });
  if (keys.length <= KEPT.keys && keys.every(({ length }) => length <= KEPT.keyLength)) {
    if (layouts.size >= KEPT.lastKeys) layouts.clear();
    layouts.set(last, [{ keys, layout }, ...known].slice(0, KEPT.shapes));
  }
  return layout;
}

function isSameList(these: string[], those: string[]): boolean {
  if (these.length !== those.length) return false;
  for (let at = 0; at < these.length; at++) if (these[at] !== those[at]) return false;
  return true;
}

/** Also true of a plain object from another realm, whose `Object.prototype` is not ours. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}
