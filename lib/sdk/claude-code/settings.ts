import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { HOOK_EVENTS } from "./input.ts";
import { CLIENT_SECONDS } from "./timeouts.ts";

const OURS = /(?:^|[\s/\\'"])holdfast(?:\.js)?['"]? hook(?: |$)/;

function isOurs(hook: Json): boolean {
  return isJsonObject(hook) && typeof hook.command === "string" && OURS.test(hook.command);
}

function withoutOurs(groups: Json[]): Json[] {
  return groups.flatMap((group): Json[] => {
    if (!isJsonObject(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
    const others = group.hooks.filter((hook) => !isOurs(hook));
    return others.length > 0 ? [{ ...group, hooks: others }] : [];
  });
}

/** The settings with Holdfast's hooks running `command`, or with none if it is undefined. All else is kept. */
export function withHooks(settings: Json, command: string | undefined): JsonObject {
  if (!isJsonObject(settings)) throw new HoldfastError("invalid", "It does not hold a JSON object.");
  const existing = settings.hooks ?? {};
  if (!isJsonObject(existing)) throw new HoldfastError("invalid", "Its hooks are not an object.");
  const hooks = { ...existing };
  for (const event of HOOK_EVENTS) {
    const groups = hooks[event] ?? [];
    if (!Array.isArray(groups)) throw new HoldfastError("invalid", `Its hooks.${event} is not a list.`);
    const kept = withoutOurs(groups);
    if (command !== undefined) {
      // Only status 2 blocks. A missing or killed program gives another.
      const hook = { type: "command", command: `${command} || exit 2`, timeout: CLIENT_SECONDS };
      kept.push({ matcher: "*", hooks: [hook] });
    }
    if (kept.length > 0) hooks[event] = kept;
    else delete hooks[event];
  }
  const merged: JsonObject = { ...settings, hooks };
  if (Object.keys(hooks).length === 0) delete merged.hooks;
  return merged;
}
