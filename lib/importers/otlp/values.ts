import { isNumberInRange } from "../../core/crypto/strict-json.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { LIMITS } from "../../core/records/schemas/parts.ts";
import { parseTolerantJson } from "../tolerant-json.ts";

// A step nests at most 64 deep, and the arguments start a few levels down.
const MAX_ARGUMENT_DEPTH = 56;
const MOST_CONTAINERS = 100_000;

/** Attributes carry structure either as such or as a JSON string. */
export function structured(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value ?? undefined;
  try {
    return parseTolerantJson(value, MOST_CONTAINERS).value;
  } catch {
    // Plain text that starts with a bracket, or JSON that an attribute limit cut short.
    return value;
  }
}

export function asText(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" ? value.toWellFormed() : JSON.stringify(value);
}

export function asName(value: Json | undefined): string | undefined {
  return (typeof value === "string" && value.trim().slice(0, LIMITS.name).toWellFormed()) || undefined;
}

export function asObjects(value: Json | undefined): JsonObject[] {
  const parsed = structured(value);
  return (Array.isArray(parsed) ? parsed : [parsed]).filter(isJsonObject);
}

/** A tool's arguments. What is no object goes under `input`, so that labels are still looked for in it. */
export function asArguments(value: Json | undefined): JsonObject | undefined {
  const parsed = structured(value);
  if (parsed === undefined || parsed === "") return undefined;
  return limitDepth(isJsonObject(parsed) ? parsed : { input: parsed }, MAX_ARGUMENT_DEPTH) as JsonObject;
}

/** What lies deeper is kept as JSON text. */
function limitDepth(value: Json, depth: number): Json {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "number") return isNumberInRange(value) ? value : String(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return JSON.stringify(value);
  if (Array.isArray(value)) return value.map((item) => limitDepth(item, depth - 1));
  const members = Object.entries(value).map(([key, item]) => [key.toWellFormed(), limitDepth(item, depth - 1)]);
  return Object.fromEntries(members) as JsonObject;
}

/** Gathers `PREFIX.0.a`, `PREFIX.0.b`, `PREFIX.1.a` … into one object for each number, in order. */
export function numbered(entries: Iterable<[string, Json]>, prefix: string): JsonObject[] {
  const groups = new Map<number, [string, Json][]>();
  for (const [key, value] of entries) {
    const match = key.startsWith(prefix) ? /^\.(\d+)(?:\.(.*))?$/s.exec(key.slice(prefix.length)) : null;
    if (!match) continue;
    const group = groups.get(Number(match[1])) ?? [];
    groups.set(Number(match[1]), group);
    group.push([match[2] ?? "", value]);
  }
  return [...groups].sort(([first], [second]) => first - second).map(([, group]) => Object.fromEntries(group));
}
