// Codex has one hooks file for all of a user's projects, so the hook looks up which of them a call belongs to.
import { existsSync, readFileSync } from "node:fs";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { pathWithin, realPath } from "../local/workspace.ts";
import { otherWorktrees } from "../local/worktrees.ts";
import { parseQuietly } from "../parse-quietly.ts";

export interface ProjectList {
  /** Each connected project's folder, with its connection file. */
  projects: Record<string, string>;
  /** It was `connect` that switched Codex's terminals off, so `--remove` switches them on again. */
  switchedOffTerminals?: boolean;
}

export function readProjectList(file: string): ProjectList {
  if (!existsSync(file))
    throw new HoldfastError("not_found", `${file} is gone. Run holdfast connect codex in each project.`);
  const list = parseQuietly(new TextDecoder().decode(readFileSync(file)));
  const projects = isJsonObject(list) ? list.projects : undefined;
  if (isJsonObject(projects) && Object.values(projects).every((connection) => typeof connection === "string")) {
    return list as unknown as ProjectList;
  }
  throw new HoldfastError("invalid", `${file} is damaged. Delete it, and run holdfast connect codex in each project.`);
}

/** The innermost connected project that holds one of the folders, itself or in a worktree. The first folder leads. */
export function projectHolding(
  folders: string[],
  { projects }: ProjectList,
): { project: string; connection: string } | undefined {
  const roots = Object.keys(projects);
  const tops = [
    ...roots.map((project) => ({ project, top: project })),
    ...roots.flatMap((project) => otherWorktrees(project).map((top) => ({ project, top }))),
  ].sort((one, other) => other.top.length - one.top.length);
  for (const folder of folders) {
    const real = realPath(folder);
    const project = tops.find(({ top }) => pathWithin(top, real) !== undefined)?.project;
    if (project !== undefined) return { project, connection: projects[project]! };
  }
  return undefined;
}
