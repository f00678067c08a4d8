import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import type { Touched } from "../core/records/effect.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../core/records/json.ts";
import type { Policy, ToolMap } from "../core/records/policy.ts";
import { VERBS } from "../core/records/scope.ts";
import type { Action } from "../core/records/step.ts";
import { shellEffect, type ShellInput } from "./shell/effect.ts";
import { LIMITS } from "./shell/findings.ts";
import { hostOf } from "./url.ts";
import { intoWorkspace, mayEnterWorkspace, workspacePattern } from "./workspace.ts";

/** What an action may touch, before labels are looked for. */
export interface TouchedResources extends Touched {
  /** The part of `read` whose bytes are read, not only listed. */
  contents?: string[];
  uncertain?: string[];
  /** Texts that a shell puts together, in which a labelled value may be whole though the command splits it. */
  respelled?: string[];
  /** Programs that may do anything with their arguments. */
  opaque?: string[];
}

export interface ResourceContext {
  tools: Policy["tools"];
  /** Asked only for a shell command. */
  runPatterns: () => string[];
  commands?: () => NamedCommands;
}

interface ToolContext extends ResourceContext {
  workspace?: string;
}

export function touchedResources(action: Action, context: ResourceContext): TouchedResources {
  switch (action.type) {
    case "task":
    case "result":
      return {};
    case "delegate":
      return { tell: [`agent:${action.to}`] };
    case "message":
      return { tell: [escapeGlob(action.to)] };
    case "memory.write":
    case "memory.read":
      return { tell: ["memory"] };
    case "finish":
      return { tell: ["user"] };
    case "file.read":
      return reading(pathEntry(action.path));
    case "file.write":
      return { write: [pathEntry(action.path)] };
    case "file.delete":
      return { delete: [pathEntry(action.path)] };
    case "shell":
      return running(
        {
          command: action.command,
          cwd: action.cwd,
          workspace: workspacePattern(action.workspace),
        },
        context,
      );
    case "http":
      return merge([fetching(action.url), ...hostHeaders(action.headers).map((host) => fetching(`http://${host}/`))]);
    case "tool": {
      const map = own(context.tools, action.name);
      const call = { call: [escapeGlob(action.name)] };
      const workspace = workspacePattern(action.workspace);
      return map ? merge([call, ...mappedReaches(map, action.args, { ...context, workspace })]) : call;
    }
  }
}

/** A path that is plainly a folder stands for all that it holds. */
function pathEntry(path: string, isFolder: boolean = /(?:^|\/)\.{0,2}$/.test(path)): string {
  const entry = escapeGlob(normalisePath(path));
  if (!isFolder) return entry;
  return entry === "." ? "**" : `${entry.replace(/\/$/, "")}/**`;
}

function running(input: Pick<ShellInput, "command" | "cwd" | "workspace">, context: ResourceContext): TouchedResources {
  const [respelled, opaque] = [new Set<string>(), new Set<string>()];
  const effect = shellEffect({
    ...input,
    runPatterns: context.runPatterns(),
    commands: context.commands?.(),
    onRespelled: (text) => respelled.add(text),
    // Past the limit on `run` entries the command is uncertain anyway.
    onOpaque: (program) => opaque.size < LIMITS.entriesPerList && opaque.add(program),
  });
  return Object.assign(effect, { respelled: [...respelled], opaque: [...opaque].sort() });
}

function reading(entry: string): TouchedResources {
  return { read: [entry], contents: [entry] };
}

function fetching(url: string): TouchedResources {
  const host = hostOf(url);
  return host === undefined ? { uncertain: ["unreadable_url"] } : { fetch: [escapeGlob(host)] };
}

/** A proxy or a shared front end routes by this header, not by the URL. */
function hostHeaders(headers: Record<string, string> = {}): string[] {
  return Object.entries(headers).flatMap(([name, value]) => (name.toLowerCase() === "host" ? [value] : []));
}

function mappedReaches(map: ToolMap, args: JsonObject, context: ToolContext): TouchedResources[] {
  const reaches = Object.entries(map).flatMap(([verb, names]) =>
    names.flatMap((name) => valuesAt(args, name)).map((value) => argumentReach(verb as keyof ToolMap, value, context)),
  );
  // With none of its mapped arguments, a tool acts on something that the gate was not shown.
  const isUnshown = reaches.length === 0 && Object.values(map).some((names) => names.length > 0);
  return isUnshown ? [{ uncertain: ["unreadable_argument"] }] : reaches;
}

function valuesAt(value: Json | undefined, name: string): Json[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, name));
  if (name === "" || !isJsonObject(value)) return [name === "" ? value : {}];
  const [first = "", ...rest] = name.split(".");
  const whole = rest.length > 0 ? valuesAt(own(value, name), "") : [];
  return [...whole, ...valuesAt(own(value, first), rest.join("."))];
}

function argumentReach(verb: keyof ToolMap, value: Json, context: ToolContext): TouchedResources {
  const { workspace } = context;
  if (typeof value !== "string") return { uncertain: ["unreadable_argument"] };
  if (verb === "run") return running({ command: value, workspace }, context);
  if (verb === "fetch") return fetching(value);
  // A tool may move or remove a whole folder, and a name without an extension may be one.
  const mayBeFolder = verb === "delete" && !/[^/.]\.[^/.]+$/.test(value);
  const spelled = mayBeFolder ? pathEntry(value, true) : pathEntry(value);
  const entry = intoWorkspace(spelled, workspace);
  const entries = mayEnterWorkspace(entry, workspace) ? [entry, "**"] : [entry];
  return verb === "read" ? { read: entries, contents: entries } : { [verb]: entries };
}

function merge(reaches: TouchedResources[]): TouchedResources {
  const merged: TouchedResources = {};
  for (const member of [...VERBS, "contents", "uncertain", "respelled", "opaque"] as const) {
    const entries = reaches.flatMap((reach) => reach[member] ?? []);
    if (entries.length > 0) merged[member] = [...new Set(entries)].sort();
  }
  return merged;
}
