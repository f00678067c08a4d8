import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { parseQuietly } from "../parse-quietly.ts";

const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure"] as const;

/** One event of one tool call, as a client writes it to the hook. */
export interface ToolEvent {
  event: (typeof TOOL_EVENTS)[number];
  session: string;
  cwd: string;
  call: string;
  tool: string;
  input: JsonObject;
  /** What the tool gave, or its error. */
  response?: Json;
  subagent?: { id: string; type: string };
}

export function textAt(object: JsonObject, name: string, fallback?: string): string {
  const value = object[name] ?? fallback;
  if (typeof value !== "string") throw new HoldfastError("invalid", `The hook's input has no text at ${name}.`);
  return value;
}

export function parseInput(text: string): JsonObject {
  const value = parseQuietly(text.replace(/^\ufeff/, ""));
  if (!isJsonObject(value)) throw new HoldfastError("invalid", "The hook's input is not a JSON object.");
  return value;
}

/** Undefined for an event that is not about a tool call. */
export function toolEventIn(value: JsonObject): ToolEvent | undefined {
  const name = textAt(value, "hook_event_name");
  const event = TOOL_EVENTS.find((known) => known === name);
  if (event === undefined) return undefined;
  if (!isJsonObject(value.tool_input)) throw new HoldfastError("invalid", "The hook's input has no tool_input.");
  return {
    event,
    session: textAt(value, "session_id"),
    cwd: textAt(value, "cwd"),
    call: textAt(value, "tool_use_id"),
    tool: textAt(value, "tool_name"),
    input: value.tool_input,
    response: value.tool_response ?? value.error,
    // `agent_type` alone is the main agent, started with `--agent`.
    subagent: value.agent_id ? { id: textAt(value, "agent_id"), type: textAt(value, "agent_type", "") } : undefined,
  };
}
