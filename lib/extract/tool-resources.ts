import { escapeGlob } from "../core/policy/glob/glob.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../core/records/json.ts";
import type { Policy, ToolMap } from "../core/records/policy.ts";
import type { Action } from "../core/records/step.ts";
import { fetching, merge, pathEntry, type TouchedResources } from "./resources.ts";
import { intoWorkspace, mayEnterWorkspace, workspacePattern } from "./workspace.ts";

interface ToolContext {
  workspace?: string;
  run: (command: string) => TouchedResources;
}

/** What a tool call touches, by the policy's `tools`. */
export function toolResources(
  action: Action & { type: "tool" },
  tools: Policy["tools"],
  run: ToolContext["run"],
): TouchedResources {
  const map = own(tools, action.name);
  const call = { call: [escapeGlob(action.name)] };
  const workspace = workspacePattern(action.workspace);
  return map ? merge([call, ...mappedReaches(map, action.args, { run, workspace })]) : call;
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
  if (verb === "run") return context.run(value);
  if (verb === "fetch") return fetching(value);
  // A tool may move or remove a whole folder, and a name without an extension may be one.
  const mayBeFolder = verb === "delete" && !/[^/.]\.[^/.]+$/.test(value);
  const spelled = mayBeFolder ? pathEntry(value, true) : pathEntry(value);
  const entry = intoWorkspace(spelled, workspace);
  const entries = mayEnterWorkspace(entry, workspace) ? [entry, "**"] : [entry];
  return verb === "read" ? { read: entries, contents: entries } : { [verb]: entries };
}
