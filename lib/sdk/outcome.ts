import { HoldfastError } from "../core/records/errors.ts";
import type { Action } from "../core/records/step.ts";

/** What came of an action. Labels on files learn their text from `content`. */
export interface Outcome {
  /** Null where it is not known. Such a result is no passing evidence. */
  ok: boolean | null;
  content?: string;
}

/** A function that returns has succeeded, and what it returns is the content. */
export function readToolResult(value: unknown): Outcome {
  if (typeof value === "string") return { ok: true, content: value };
  if (value instanceof Uint8Array) return { ok: true, content: new TextDecoder().decode(value) };
  return { ok: true, content: textsIn(value, new Set()).join("\n") };
}

/** The same for a command. `spawnSync` and its like return when it fails, and `spawn` before it has ended. */
export function readCommandResult(value: unknown): Outcome {
  const outcome = readToolResult(value);
  const { exitCode, status, code, signal } = Object(value) as Record<string, unknown>;
  const statuses = [exitCode, status, code];
  const ended = statuses.find((one) => typeof one === "number");
  if (typeof signal === "string") return { ...outcome, ok: false };
  if (ended !== undefined) return { ...outcome, ok: ended === 0 };
  return statuses.includes(null) ? { ...outcome, ok: null } : outcome;
}

/** The strings themselves: JSON's escapes would hide a file's lines from the gate. */
function textsIn(value: unknown, seen: Set<unknown>): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  if (typeof value !== "object" || value === null || seen.has(value)) return [];
  if (value instanceof Uint8Array) return [new TextDecoder().decode(value)];
  seen.add(value);
  const isData = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isData ? Object.values(value).flatMap((item) => textsIn(item, seen)) : [];
}

/** The action as the gate will read it, so that what runs is what was judged, whatever the caller changes later. */
export function snapshot<Asked extends Action>(action: Asked): Asked {
  try {
    return JSON.parse(JSON.stringify(action)) as Asked;
  } catch {
    throw new HoldfastError("invalid", "An action must be JSON, with no cycle or BigInt.");
  }
}
