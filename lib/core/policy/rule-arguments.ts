import { isJsonObject, own, type Json, type JsonObject } from "../records/json.ts";
import { childrenOf, isName, textOf, type Node } from "./cel/syntax.ts";

/** A field under `args` that a rule reads: its whole value, or only whether it is there. */
export interface ArgumentRead {
  path: string[];
  whole: boolean;
}

function pathOf(node: Node): string[] | undefined {
  if (isName(node, "args")) return [];
  if (node.op !== "." && node.op !== "[]") return undefined;
  const key = node.op === "." ? node.args[1] : textOf(node.args[1]);
  const above = key === undefined ? undefined : pathOf(node.args[0]);
  return above === undefined || key === undefined ? undefined : [...above, key];
}

function presenceTested(node: Node): string[] | undefined {
  if (node.op === "call" && node.args[0] === "has" && node.args[1][0]) return pathOf(node.args[1][0]);
  const key = node.op === "in" && isName(node.args[1], "args") ? textOf(node.args[0]) : undefined;
  return key === undefined ? undefined : [key];
}

export function argumentReads(node: Node): ArgumentRead[] {
  const [path, tested] = [pathOf(node), presenceTested(node)];
  if (path !== undefined) return [{ path, whole: true }];
  return tested === undefined ? childrenOf(node).flatMap(argumentReads) : [{ path: tested, whole: false }];
}

/** What stands in for a value that is not read is `null`, on which a deeper read fails just as it did on the value. */
function pickAt(value: Json, reads: readonly ArgumentRead[], depth: number): Json {
  const below = new Map<string, ArgumentRead[]>();
  for (const read of reads) {
    const key = read.path[depth];
    if (key === undefined && read.whole) return value;
    if (key === undefined) continue;
    if (below.has(key)) below.get(key)?.push(read);
    else below.set(key, [read]);
  }
  if (below.size === 0 || !isJsonObject(value)) return null;
  const kept: [string, Json][] = [];
  for (const [key, deeper] of below) {
    const child = own(value, key);
    if (child !== undefined) kept.push([key, pickAt(child, deeper, depth + 1)]);
  }
  return Object.fromEntries(kept);
}

export function pickRead(args: JsonObject, reads: readonly ArgumentRead[]): JsonObject | undefined {
  const picked = pickAt(args, reads, 0);
  return isJsonObject(picked) && Object.keys(picked).length > 0 ? picked : undefined;
}
