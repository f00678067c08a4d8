import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { CLIENT_SECONDS, NOTE_SECONDS } from "./timeouts.ts";

const OURS = /(?:^|[\s/\\'"])holdfast(?:\.js)?['"]? hook(?: |$)/;

export function isOurs(hook: Json): boolean {
  return isJsonObject(hook) && typeof hook.command === "string" && OURS.test(hook.command);
}

function withoutOurs(groups: Json[]): Json[] {
  return groups.flatMap((group): Json[] => {
    if (!isJsonObject(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
    const others = group.hooks.filter((hook) => !isOurs(hook));
    return others.length > 0 ? [{ ...group, hooks: others }] : [];
  });
}

/** The command lines of Holdfast's hooks for an event. */
export function hookCommands(settings: JsonObject, event: string): string[] {
  const groups = isJsonObject(settings.hooks) ? settings.hooks[event] : undefined;
  return (Array.isArray(groups) ? groups : [])
    .flatMap((group) => (isJsonObject(group) && Array.isArray(group.hooks) ? group.hooks : []))
    .filter(isOurs)
    .map((hook) => (hook as JsonObject).command as string);
}

/** The events at which Holdfast's hook is missing, or is set for some calls only. */
export function unmatchedEvents(settings: JsonObject, events: string[]): string[] {
  const isWhole = (group: Json): boolean =>
    isJsonObject(group) &&
    ["*", "", ".*"].includes(String(group.matcher ?? "")) &&
    Array.isArray(group.hooks) &&
    group.hooks.some((hook) => isOurs(hook) && !(hook as JsonObject).if && !(hook as JsonObject).async);
  return events.filter((event) => {
    const groups = isJsonObject(settings.hooks) ? settings.hooks[event] : undefined;
    return !(Array.isArray(groups) && groups.some(isWhole));
  });
}

/** A hook that denies the call unless `command` ends well. Only status 2 blocks; a missing program gives another. */
export function blockingHook(command: string): JsonObject {
  return { type: "command", command: `${command} || exit 2`, timeout: CLIENT_SECONDS };
}

/** The hooks that only tell of the conversation. The client does not wait for a prompt's, and neither can stop it. */
export function noteHooks(command: string): Record<string, JsonObject> {
  const hook = { type: "command", command: `${command} || true` };
  return { UserPromptSubmit: { ...hook, async: true, timeout: 10 }, SessionEnd: { ...hook, timeout: 3 } };
}

/** The settings with `ours`, by event, as Holdfast's only hooks. All else is kept. */
export function withHooks(settings: JsonObject, ours: Record<string, JsonObject>): JsonObject {
  const existing = settings.hooks ?? {};
  if (!isJsonObject(existing)) throw new HoldfastError("invalid", "Its hooks are not an object.");
  const hooks = { ...existing };
  for (const event of new Set([...Object.keys(existing), ...Object.keys(ours)])) {
    const [groups, hook] = [hooks[event] ?? [], ours[event]];
    if (!hook && hookCommands(settings, event).length === 0) continue;
    if (!Array.isArray(groups)) throw new HoldfastError("invalid", `Its hooks.${event} is not a list.`);
    // Codex leaves a prompt's matcher out of the hash by which it trusts the hook.
    const matcher: JsonObject = NOTE_SECONDS.has(event) ? {} : { matcher: "*" };
    const kept = [...withoutOurs(groups), ...(hook ? [{ ...matcher, hooks: [hook] }] : [])];
    if (kept.length > 0) hooks[event] = kept;
    else delete hooks[event];
  }
  const merged: JsonObject = { ...settings, hooks };
  if (Object.keys(hooks).length === 0) delete merged.hooks;
  return merged;
}
