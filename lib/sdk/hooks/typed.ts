// Claude Code reports every turn as a prompt, also one that the model wrote. An approver must not take that for the user's.
import { join } from "node:path";
import type { JsonObject } from "../../core/records/json.ts";
import { configFolder } from "../local/credentials.ts";
import { shortHash } from "../local/evidence.ts";
import type { ToolEvent } from "./input.ts";
import { Notes } from "./notes.ts";

/** How word from a background task, another agent or an MCP server begins. */
const RELAYED = /^(?:[^\n<]{0,80}\n)?<(?:task-notification|(?:teammate|cross-session|agent)-message|channel)[\s>]/;
const SCHEDULING_TOOLS = ["CronCreate", "ScheduleWakeup"];

/** For all conversations, since a scheduled prompt can outlast its own. */
function scheduled(): Notes {
  return new Notes(join(configFolder(), "conversations", "scheduled"));
}

/** Remembers a prompt that the model has asked to be given later. */
export function noteScheduled({ tool, input: { prompt } }: ToolEvent): void {
  if (SCHEDULING_TOOLS.includes(tool) && typeof prompt === "string") scheduled().write(shortHash(prompt.trim()), "");
}

/** The client does not always give a `source`. */
export function isTyped(prompt: string, { source = "user" }: JsonObject): boolean {
  const text = prompt.trim();
  return (source === "user" || source === "sdk") && !RELAYED.test(text) && scheduled().read(shortHash(text)) !== "";
}
