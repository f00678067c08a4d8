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

export function isOutside(entry: string): boolean {
  return /^(?:[/~]|\.\.(?:\/|$))/.test(entry);
}

/** Where Claude Code keeps a project's worktrees. */
const NESTED_WORKTREE = /^(?:\.claude\/worktrees\/(?!\*\*)[^/]+(?:\/|$))+/;

interface Placed {
  /** The entry as it leads from its worktree. */
  inner: string;
  /** That worktree's folder, or the workspace's. Undefined for an entry outside them all. */
  tree?: string;
}

/** The worktrees as entries spell them. The innermost come first, since one may lie in another. */
function rootsOf({ workspace, worktrees = [] }: OnDisk): string[] {
  return worktrees
    .map((path) => intoWorkspace(normalisePath(escapeGlob(path)), workspacePattern(workspace)))
    .filter((root) => !/^[./~]$/.test(root))
    .sort((first, second) => second.length - first.length);
}

/** Gives the function that finds which of the project's worktrees an entry lies in. */
export function worktreePlacer(onDisk: OnDisk): (entry: string) => Placed {
  const [main, roots] = [workspacePattern(onDisk.workspace), rootsOf(onDisk)];
  const absolute = [main ?? ".", ...roots.map((root) => normalisePath(root, main))];
  // Adapters name a folder under the home folder twice.
  const treeOf = (root: string): string =>
    (root.startsWith("~/") && absolute.find((one) => one.startsWith("/") && one.endsWith(root.slice(1)))) ||
    normalisePath(root, main);
  const trees = new Map([".", ...roots].map((root) => [root, treeOf(root)]));
  return (entry) => {
    const spelled = main !== undefined && entry.startsWith("..") ? normalisePath(entry, main) : entry;
    const root = roots.find((one) => `${spelled}/`.startsWith(`${one}/`));
    const inner = root === undefined ? entry : normalisePath(`.${spelled.slice(root.length)}`);
    if (isOutside(inner)) return { inner };
    const [tree, nested] = [trees.get(root ?? "."), NESTED_WORKTREE.exec(inner)?.[0]];
    if (nested === undefined) return { inner, tree };
    return { inner: normalisePath(`./${inner.slice(nested.length)}`), tree: normalisePath(nested, tree) };
  };
}

/** Gives the function that respells an entry inside any worktree of the project as relative to that worktree. */
export function worktreeSpeller(onDisk: OnDisk): (entry: string) => string {
  const place = worktreePlacer(onDisk);
  return (entry) => place(entry).inner;
}

/** Gives the test of whether a respelled entry still reaches a worktree, by holding it or by a wildcard from outside. */
export function worktreeReach(onDisk: OnDisk): (entry: string) => boolean {
  const [main, roots] = [workspacePattern(onDisk.workspace), rootsOf(onDisk)];
  const folders = [...roots, ".claude/worktrees"];
  return (entry) => {
    if (!/[*?]/.test(entry)) return false;
    if (!isOutside(entry))
      return entry.endsWith("/**") && folders.some((one) => `${one}/`.startsWith(entry.slice(0, -2)));
    const spelled = entry.startsWith("..") ? normalisePath(entry, main) : entry;
    return roots.some((root) => overlaps("write", spelled, `${root}/**`));
  };
}
