import { join } from "node:path";
import { blockingHook, withHooks } from "../../sdk/hooks/settings.ts";
import type { Client } from "./client.ts";

const EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

export const claudeCode: Client = {
  name: "claude-code",
  title: "Claude Code",
  settingsPlace: ".claude/settings.local.json in the project",
  settingsFile: ({ root }) => join(root, ".claude", "settings.local.json"),
  events: EVENTS,
  edit: (settings, wiring) =>
    withHooks(settings, wiring ? Object.fromEntries(EVENTS.map((event) => [event, blockingHook(wiring.command)])) : {}),
  faults: (settings, { settingsFile }) =>
    settings.disableAllHooks ? [`${settingsFile} sets disableAllHooks, so nothing is checked until you drop it.`] : [],
  whyNotConfined: () => "The hooks do not wrap commands.",
};
