import {
  asText,
  CHARACTERS_PER_STEP,
  fail,
  isList,
  isMap,
  isNumeric,
  keysOf,
  member,
  spend,
  typeName,
  type Value,
  type Frame,
} from "./values.ts";

/** What a comparison's author wrote out, and so no agent chose. */
export interface Written {
  /** A `null` stands in one of its sides. */
  hasNull: boolean;
  /** The right side of `in` is a list of literals. */
  isList: boolean;
}

/** `mixed`: the first difference is one of type, as between `[7]` and `["7"]`. */
type Likeness = "same" | "different" | "mixed";

function comparable(a: Value, b: Value): boolean {
  return (isNumeric(a) && isNumeric(b)) || typeName(a) === typeName(b);
}

function compare(a: Value, b: Value, frame: Frame, written: Written): Likeness {
  spend(
    frame,
    typeof a === "string" && typeof b === "string" ? 1 + Math.min(a.length, b.length) / CHARACTERS_PER_STEP : 1,
  );
  if (isNumeric(a) && isNumeric(b)) return a >= b && a <= b ? "same" : "different";
  if (isList(a) && isList(b)) {
    if (a.length !== b.length) return "different";
    for (let at = 0; at < a.length; at += 1) {
      const likeness = compare(member(a, at), member(b, at), frame, written);
      if (likeness !== "same") return likeness;
    }
    return "same";
  }
  if (isMap(a) && isMap(b)) {
    const keys = keysOf(a, frame);
    if (keys.length !== keysOf(b, frame).length) return "different";
    for (const key of keys) {
      const likeness = Object.hasOwn(b, key) ? compare(member(a, key), member(b, key), frame, written) : "different";
      if (likeness !== "same") return likeness;
    }
    return "same";
  }
  if (a === b) return "same";
  return comparable(a, b) || (written.hasNull && (a === null || b === null)) ? "different" : "mixed";
}

/** The answer of a comparison that came out false only because types differ inside a list or a map. */
function mixedTypes(frame: Frame): false {
  if (frame.mixedTypes === "fail") fail();
  frame.mixedTypes = "met";
  return false;
}

/** Stricter than CEL, where `"500" == 500` is false: an agent could dodge a rule by changing an argument's type. */
export function equals(a: Value, b: Value, frame: Frame, written: Written): boolean {
  const likeness = comparable(a, b) ? compare(a, b, frame, written) : fail();
  return likeness === "mixed" ? mixedTypes(frame) : likeness === "same";
}

export function contains(collection: Value, item: Value, frame: Frame, written: Written): boolean {
  if (isMap(collection)) return Object.hasOwn(collection, asText(item));
  if (!isList(collection)) fail();
  let isMixed = false;
  for (const other of collection) {
    const likeness = compare(item, other, frame, written);
    if (likeness === "same") return true;
    // `args.id in [7, "7"]` names both types on purpose.
    isMixed ||= likeness === "mixed" && !written.isList;
  }
  if (collection.length > 0 && !collection.some((other: Value): boolean => comparable(item, other))) fail();
  return isMixed && mixedTypes(frame);
}

/** UTF-16 puts the code points above U+FFFF before U+E000, and CEL after it. */
function orderByCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at += 1;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Negative, zero or positive. */
export function order(a: Value, b: Value, frame: Frame): number {
  if (typeof a === "string" && typeof b === "string") {
    spend(frame, Math.min(a.length, b.length) / CHARACTERS_PER_STEP);
    return frame.strictCel ? orderByCodePoint(a, b) : a < b ? -1 : a > b ? 1 : 0;
  }
  return isNumeric(a) && isNumeric(b) ? (a < b ? -1 : a > b ? 1 : 0) : fail();
}
