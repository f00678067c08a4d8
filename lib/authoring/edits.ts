import { canonicalJson } from "../core/crypto/canonical.ts";
import { sha256Hex } from "../core/crypto/hash.ts";
import { isJsonObject, own, type Json, type JsonObject } from "../core/records/json.ts";
import type { Policy } from "../core/records/policy.ts";

/** One smallest difference between two policies: a value, an item of a list, or a mapping or list being there at all. */
export interface Edit {
  /** The same for every edit of this place. */
  place: string;
  path: string[];
  /** An item of the list at `path`, as JSON. The order of a list means nothing. */
  item?: string;
  /** As JSON, with `{}` and `[]` for any mapping and list. Undefined where there is nothing. */
  before?: string;
  after?: string;
}

/** The length of a path such as `agents.planner`. */
export const ENTRY_DEPTH = 2;

export function policyDigest(policy: unknown): string {
  return sha256Hex(canonicalJson(policy));
}

export function placeOf(path: readonly string[], item?: string): string {
  return JSON.stringify([path, item]);
}

function surfaceOf(value: unknown): string | undefined {
  return Array.isArray(value) ? "[]" : isJsonObject(value) ? "{}" : JSON.stringify(value);
}

function memberOf(value: unknown, key: string): Json | undefined {
  return isJsonObject(value) ? own(value, key) : undefined;
}

function keysOf(...values: unknown[]): Set<string> {
  return new Set(values.flatMap((value) => (isJsonObject(value) ? Object.keys(value) : [])));
}

function itemsOf(value: unknown): Set<string> {
  return new Set(Array.isArray(value) ? value.map((item) => canonicalJson(item)) : []);
}

/** Each comes before those that lie inside it. An empty section counts as none. */
export function editsBetween(older: Policy, newer: Policy): Edit[] {
  const edits: Edit[] = [];
  function visit(old: unknown, next: unknown, path: string[]): void {
    if (old === next) return;
    const [before, after] = [surfaceOf(old), surfaceOf(next)];
    const isSection = path.length < ENTRY_DEPTH && (before ?? after) === "{}";
    if (before !== after && !isSection) edits.push({ place: placeOf(path), path, before, after });
    for (const key of keysOf(old, next)) visit(memberOf(old, key), memberOf(next, key), [...path, key]);
    const [had, has] = [itemsOf(old), itemsOf(next)];
    for (const item of had) if (!has.has(item)) edits.push({ place: placeOf(path, item), path, item, before: item });
    for (const item of has) if (!had.has(item)) edits.push({ place: placeOf(path, item), path, item, after: item });
  }
  visit(older, newer, []);
  return edits;
}

/** Makes edits in a copy of a policy. `homeless` are those whose entry or list the policy does not have. */
export function withEdits(policy: Policy, edits: readonly Edit[]): { policy: Policy; homeless: Edit[] } {
  const copy = structuredClone(policy) as JsonObject;
  const homeless: Edit[] = [];
  const depthOf = ({ path, item }: Edit): number => path.length + Number(item !== undefined);
  const put = (holder: JsonObject, key: string, value: Json): unknown =>
    Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  for (const edit of edits.toSorted((first, second) => depthOf(first) - depthOf(second))) {
    const { path, item, after } = edit;
    if (after !== undefined && !own(copy, path[0]!)) put(copy, path[0]!, {});
    const holder = path.slice(0, item === undefined ? -1 : undefined).reduce<unknown>(memberOf, copy);
    if (item !== undefined && Array.isArray(holder)) {
      if (after !== undefined) holder.push(JSON.parse(item));
      else holder.splice(0, holder.length, ...holder.filter((other) => canonicalJson(other) !== item));
    } else if (item === undefined && isJsonObject(holder)) {
      if (after !== undefined) put(holder, path.at(-1)!, JSON.parse(after) as Json);
      else delete holder[path.at(-1)!];
    } else if (after !== undefined) homeless.push(edit);
  }
  return { policy: copy as Policy, homeless };
}

export interface Merged {
  policy: Policy;
  /** Where both sides changed one thing differently. There `mine` stands. */
  conflicts: string[][];
}

/** Carries the changes from `base` to `mine` over to `theirs`. Lists are merged item by item. */
export function mergePolicies(sides: Record<"base" | "mine" | "theirs", Policy>): Merged {
  const conflicts: string[][] = [];
  const isSame = (left: unknown, right: unknown): boolean =>
    canonicalJson(left ?? null) === canonicalJson(right ?? null);
  function merge(base: unknown, mine: unknown, theirs: unknown, path: string[]): unknown {
    if (isSame(mine, base)) return theirs;
    if (isSame(theirs, base) || isSame(theirs, mine)) return mine;
    // Two agents that were added under one name are not one agent.
    const isOneThing = base !== undefined || path.length !== ENTRY_DEPTH;
    const isSection = path.length < ENTRY_DEPTH && isJsonObject(mine ?? theirs);
    if (isSection || (isJsonObject(mine) && isJsonObject(theirs) && isOneThing)) {
      const members = [...keysOf(mine, theirs)].map((key): [string, unknown] => [
        key,
        merge(memberOf(base, key), memberOf(mine, key), memberOf(theirs, key), [...path, key]),
      ]);
      return Object.fromEntries(members.filter(([, value]) => value !== undefined));
    }
    if (Array.isArray(mine) && Array.isArray(theirs)) {
      const [had, my, their] = [itemsOf(base), itemsOf(mine), itemsOf(theirs)];
      const kept = [...new Set([...their, ...my])].filter(
        (item) => !had.has(item) || (my.has(item) && their.has(item)),
      );
      return kept.map((item) => JSON.parse(item) as Json);
    }
    conflicts.push(path);
    return mine;
  }
  return { policy: merge(sides.base, sides.mine, sides.theirs, []) as Policy, conflicts };
}

/** A revoked agent returns by an entry of `{}`, which the text alone cannot say. Any other entry for it is kept. */
export function withReinstatedAgents(patch: JsonObject, agents: readonly string[]): JsonObject {
  if (agents.length === 0 || patch.agents === null) return patch;
  const named = Object.fromEntries(agents.map((agent) => [agent, {}]));
  return { ...patch, agents: { ...named, ...(isJsonObject(patch.agents) ? patch.agents : {}) } };
}
