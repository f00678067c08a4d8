import { lstatSync } from "node:fs";
import type { Action, OnDisk, Plan, ShellAction } from "../../core/records/step.ts";
import { placeForGit } from "./git-hooks.ts";
import { linkTarget, type Workspace } from "./workspace.ts";

export type Planner = (action: Action) => Promise<Plan>;

/** `confine` where the adapter can, `outside` where it could but the agent asks it not to, and else `text`. */
export type CommandMode = "confine" | "outside" | "text";

/** The most that an action may list. */
const MOST_PATHS = 1000;

function isMissing(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** The leading parts of a path that are links. The system's own, such as /tmp on macOS, keep their usual names. */
function linksAlong(path: string, workspace: Workspace): string[] {
  const names = path.split("/");
  return names
    .map((_, last) => names.slice(0, last + 1).join("/"))
    .filter((start) => !/^(?:~|\/[^/]*|)$/.test(start) && !/^\/(?:dev|proc)\//.test(start))
    .filter((start) => linkTarget(workspace.absolute(start)) !== undefined);
}

/** Which of an action's paths are new, and which lead elsewhere. */
export function lookAtPaths(paths: Partial<Pick<Plan, "read" | "write" | "delete">>, workspace: Workspace): OnDisk {
  const { read = [], write = [], delete: deleted = [] } = paths;
  const creates = write.filter((path) => isMissing(workspace.absolute(path)));
  const found = [...new Set([...write, ...deleted, ...read].flatMap((path) => linksAlong(path, workspace)))];
  const links = found.slice(0, MOST_PATHS).map((link) => [link, workspace.locate(link)] as const);
  return {
    ...workspace.folders,
    ...(creates.length > 0 && { creates }),
    ...(links.length > 0 && { links: Object.fromEntries(links) }),
  };
}

/** A command as the action to ask about. If it comes back with `confined: true`, it must not run any other way. */
export async function describeCommand(
  { command, cwd, mode }: { command: string; cwd: string; mode: CommandMode },
  { workspace, plan }: { workspace: Workspace; plan: Planner },
): Promise<ShellAction> {
  const action: ShellAction = { type: "shell", command, cwd: workspace.locate(cwd), ...workspace.folders };
  const planned = await plan(action);
  const described = { ...action, ...lookAtPaths(planned, workspace) };
  if (mode === "text" || !planned.confines) return described;
  const place = planned.isUnread ? "confined" : placeForGit(planned, workspace);
  return place ? { ...described, confined: mode === "confine" && place === "confined" } : described;
}
