import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import type { ToolMap } from "../../core/records/policy.ts";
import type { ToolAction } from "../../core/records/step.ts";
import { lookAtPaths, type Planner } from "./on-disk.ts";
import type { Workspace } from "./workspace.ts";

/** A tool call as the action to ask about, with what is on the disk at its paths. They lead from `cwd`, if given. */
export async function describeToolCall(
  { name, args, cwd }: { name: string; args: JsonObject; cwd?: string },
  { workspace, plan }: { workspace: Workspace; plan: Planner },
): Promise<ToolAction> {
  const call = { type: "tool", name, args, ...workspace.folders } as const;
  const from = cwd === undefined ? {} : { cwd: workspace.locate(cwd) };
  const planned = await plan({ ...call, ...from });
  const located = locateArguments(args, planned.arguments ?? {}, (path) => {
    // The gate reads a URL itself.
    if (/^[a-z][\w+.-]*:\/\//i.test(path)) return path;
    const real = workspace.locate(path, cwd);
    return (from.cwd ?? "./") === "./" || /^[/~]/.test(real) ? real : `${workspace.root}/${real}`;
  });
  return { ...call, ...from, args: located, ...lookAtPaths(planned, workspace) };
}

/** The arguments, with each that the policy maps to a path replaced by where it really leads. */
function locateArguments(args: JsonObject, map: ToolMap, locate: (path: string) => string): JsonObject {
  const { read = [], write = [], delete: deleted = [] } = map;
  let takesFolder = false;
  const withSources = replacePaths(args, new Set([...read, ...deleted]), (path) => {
    const located = locate(path);
    takesFolder ||= located.endsWith("/");
    return located;
  });
  // Moving or copying a folder writes all that is below the destination, which may not exist yet.
  return replacePaths(withSources, new Set(write), (path) =>
    locate(path).replace(/\/?$/, (slash) => (takesFolder ? "/" : slash)),
  );
}

/** `names` are as in the policy's `tools`: a dotted one reaches into nested arguments, and lists are looked through. */
function replacePaths(args: JsonObject, names: Set<string>, replace: (path: string) => string): JsonObject {
  const visit = (value: Json, name: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, name));
    if (typeof value === "string") return names.has(name) ? replace(value) : value;
    return isJsonObject(value) ? members(value, `${name}.`) : value;
  };
  const members = (object: JsonObject, prefix: string): JsonObject =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, visit(value, prefix + key)]));
  return members(args, "");
}
