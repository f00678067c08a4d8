import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import { mappedArguments, needsArgument, toolMapsFor } from "../core/policy/tool-maps.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../core/records/json.ts";
import type { Policy, ToolMap } from "../core/records/policy.ts";
import type { ToolAction } from "../core/records/step.ts";
import { type Patch, PATCH_TOOL, patchOfCall } from "./patch.ts";
import { fetching, merge, pathEntry, type TouchedResources } from "./resources.ts";
import { intoWorkspace, mayEnterWorkspace, workspacePattern } from "./workspace.ts";

interface ToolContext {
  workspace?: string;
  cwd?: string;
  run: (command: string) => TouchedResources;
}

/** What a tool call touches: by the policy's `tools`, and for `apply_patch` by its patch. */
export function toolResources(action: ToolAction, tools: Policy["tools"], run: ToolContext["run"]): TouchedResources {
  const { name, args, cwd } = action;
  const context = { run, cwd, workspace: workspacePattern(action.workspace) };
  const call = [escapeGlob(name)];
  const maps = toolMapsFor(tools, name);
  const isNamed = own(tools, name) !== undefined;
  const reaches: TouchedResources[] = [{ call }, ...maps.flatMap((map) => mappedReaches(map, args, context))];
  // Any server can call its tool `write_file`, so a pattern does not vouch that a value goes only to that file.
  if (maps.length > 0 && !isNamed) reaches.push({ opaque: call });
  const patch = patchOfCall(action);
  if (patch) reaches.push(patchReach(patch, context));
  else if (name === PATCH_TOOL && !needsArgument(maps)) reaches.push({ uncertain: ["unreadable_patch"] });
  return reaches.length === 1 ? { call } : merge(reaches);
}

function patchReach({ writes, deletes, moved }: Patch, { cwd, workspace }: ToolContext): TouchedResources {
  const entries = (paths: string[]): string[] =>
    paths.map((path) => intoWorkspace(pathEntry(normalisePath(path, cwd), false), workspace));
  return { write: entries(writes), delete: entries(deletes), read: entries(moved), contents: entries(moved) };
}

function mappedReaches(map: ToolMap, args: JsonObject, context: ToolContext): TouchedResources[] {
  const mapped = mappedArguments([map]);
  const valuesOf = (names: string[] = []): Json[] => names.flatMap((name) => valuesAt(args, name));
  const movesFolder = valuesOf(mapped.delete).some((value) => typeof value === "string" && mayBeFolder(value));
  const reaches = Object.entries(mapped).flatMap(([verb, names]) =>
    valuesOf(names).map((value) => argumentReach(verb as keyof ToolMap, value, { ...context, movesFolder })),
  );
  // With none of its mapped arguments, a tool acts on something that the gate was not shown.
  const isUnshown = reaches.length === 0 && needsArgument([map]);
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

/** A tool may move or remove a whole folder, and a name without an extension may be one. */
function mayBeFolder(path: string): boolean {
  return !/[^/.]\.[^/.]+$/.test(path);
}

function argumentReach(
  verb: keyof ToolMap,
  value: Json,
  context: ToolContext & { movesFolder: boolean },
): TouchedResources {
  const { workspace, cwd } = context;
  if (typeof value !== "string") return { uncertain: ["unreadable_argument"] };
  if (verb === "run") return context.run(value);
  if (verb === "fetch") return fetching(value);
  const path = pathOf(value, cwd);
  if (path === undefined) return { uncertain: ["unreadable_argument"] };
  const isTree = verb === "delete" ? mayBeFolder(path) : verb === "write" && context.movesFolder;
  const spelled = isTree ? pathEntry(path, true) : pathEntry(path);
  const entry = intoWorkspace(spelled, workspace);
  const entries = mayEnterWorkspace(entry, workspace) ? [entry, "**"] : [entry];
  return verb === "read" ? { read: entries, contents: entries } : { [verb]: entries };
}

/** An argument as a path from the workspace. MCP names files by `file:` URLs too. */
function pathOf(value: string, cwd: string | undefined): string | undefined {
  if (!/^file:\//i.test(value)) return cwd === undefined || /^[/~]/.test(value) ? value : `${cwd}/${value}`;
  try {
    return decodeURIComponent(new URL(value).pathname);
  } catch {
    return undefined;
  }
}
