import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { CLIENT_SECONDS, NOTE_SECONDS, WAITING_CLIENT_SECONDS } from "./timeouts.ts";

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

/** Holdfast's hooks for an event. */
export function ourHooks(settings: JsonObject, event: string): JsonObject[] {
  const groups = isJsonObject(settings.hooks) ? settings.hooks[event] : undefined;
  return (Array.isArray(groups) ? groups : [])
    .flatMap((group) => (isJsonObject(group) && Array.isArray(group.hooks) ? group.hooks : []))
    .filter(isOurs) as JsonObject[];
}

export function hookCommands(settings: JsonObject, event: string): string[] {
  return ourHooks(settings, event).map(({ command }) => command as string);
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

export interface HookTerms {
  /** The shell command that answers a hook event. */
  command: string;
  /** How long it waits for a person. */
  wait: string;
  /** The address of the page on which people answer. */
  requests?: string;
}

/** The hook for each of a client's events. */
export function hooksFor(events: string[], { command, wait, requests }: HookTerms): Record<string, JsonObject> {
  // Only status 2 blocks, and a missing program gives another.
  const hook = { type: "command", command: `${command} || exit 2`, timeout: CLIENT_SECONDS };
  const special: Record<string, JsonObject> = {
    PreToolUse: {
      command: `${command} --wait ${wait} || exit 2`,
      timeout: WAITING_CLIENT_SECONDS,
      // The shell itself may be what cannot start.
      onFailure: "block",
      // The only text that a client shows while a hook runs. The address is not last, where the client adds dots.
      statusMessage: `Holdfast: see ${requests ?? "the Requests page"} if this waits`,
    },
    // Status 2 would keep the sub-agent going for as long as the gate is down.
    SubagentStop: { command: `${command} || exit 1` },
  };
  return {
    ...Object.fromEntries(events.map((event) => [event, { ...hook, ...special[event] }])),
    ...noteHooks(command),
  };
}

/** The hooks that only tell of the conversation. The client does not wait for a prompt's, and neither can stop it. */
function noteHooks(command: string): Record<string, JsonObject> {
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
