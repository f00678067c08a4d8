import { isJsonObject, own, type Json, type JsonObject } from "./json.ts";

// RFC 7386. Objects are built from entries, because assigning to a `__proto__` key would lose it.

/** Changes neither argument. The result shares with them the parts that it did not rebuild. */
export function applyMergePatch(target: unknown, patch: JsonObject): JsonObject;
export function applyMergePatch(target: unknown, patch: unknown): Json;
export function applyMergePatch(target: unknown, patch: unknown): Json {
  if (!isJsonObject(patch)) return patch as Json;
  const members = new Map(isJsonObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) members.delete(key);
    else if (value !== undefined) members.set(key, applyMergePatch(members.get(key), value));
  }
  return Object.fromEntries(members);
}

/** The smallest patch from one object to another. A patch cannot set a member to null, so such a member is removed. */
export function mergePatchBetween(before: object, after: object): JsonObject {
  const changes: [string, Json][] = [];
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const old = own(before as JsonObject, key);
    const next = own(after as JsonObject, key);
    if (isSameJson(old, next)) continue;
    changes.push([key, isJsonObject(old) && isJsonObject(next) ? mergePatchBetween(old, next) : (next ?? null)]);
  }
  return Object.fromEntries(changes);
}

function isSameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => isSameJson(item, right[at]));
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return left === right;
  const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
  return [...keys].every((key) => isSameJson(own(left, key), own(right, key)));
}
