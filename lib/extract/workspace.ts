import { escapeGlob, normalisePath, overlaps } from "../core/policy/glob/glob.ts";
import type { OnDisk } from "../core/records/step.ts";

/** A step's `workspace` as a pattern. The root is ignored: nothing would be outside it. */
export function workspacePattern(path: string | undefined): string | undefined {
  const pattern = path === undefined ? "" : normalisePath(escapeGlob(path));
  return /^\/./s.test(pattern) ? pattern : undefined;
}

function absoluteForm(entry: string, workspace: string): string | undefined {
  return /^(?:\/|\.\.(?:\/|$))/.test(entry) ? normalisePath(entry, workspace) : undefined;
}

/** Respells a normalised entry that surely lies in the workspace as relative to it. Any other keeps its spelling. */
export function intoWorkspace(entry: string, workspace: string | undefined): string {
  const absolute = workspace === undefined ? undefined : absoluteForm(entry, workspace);
  if (workspace === undefined || !`${absolute}/`.startsWith(`${workspace}/`)) return entry;
  return normalisePath(`.${absolute!.slice(workspace.length)}`);
}

/** May an entry that is spelled as outside reach the workspace, by a wildcard or by holding it? */
export function mayEnterWorkspace(entry: string, workspace: string | undefined): boolean {
  const absolute = workspace === undefined ? undefined : absoluteForm(entry, workspace);
  return absolute !== undefined && overlaps("write", absolute, `${workspace}/**`);
}

/** Where Claude Code keeps a project's worktrees. */
const NESTED_WORKTREE = /^(?:\.claude\/worktrees\/(?!\*\*)[^/]+(?:\/|$))+/;

/** Gives the function that respells an entry inside any worktree of the project as relative to that worktree. */
export function worktreeSpeller({ workspace, worktrees = [] }: OnDisk): (entry: string) => string {
  const main = workspacePattern(workspace);
  const roots = worktrees
    .map((path) => intoWorkspace(normalisePath(escapeGlob(path)), main))
    .filter((root) => !/^[./~]$/.test(root))
    // The innermost first, since one worktree may lie in another.
    .sort((first, second) => second.length - first.length);
  return (entry) => {
    const spelled = main !== undefined && entry.startsWith("..") ? normalisePath(entry, main) : entry;
    const root = roots.find((one) => `${spelled}/`.startsWith(`${one}/`));
    const inner = root === undefined ? entry : normalisePath(`.${spelled.slice(root.length)}`);
    return NESTED_WORKTREE.test(inner) ? normalisePath(inner.replace(NESTED_WORKTREE, "./")) : inner;
  };
}
