// The gate reads `git commit` in full, but not the hooks that it runs, which are the project's code.
import { accessSync, constants, existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Plan } from "../../core/records/step.ts";
import { findProgram } from "../confine/availability.ts";
import { textOf } from "../confine/folders.ts";
import { pathWithin, realPath, type Workspace } from "./workspace.ts";
import { commonGitFolder } from "./worktrees.ts";

const OF_COMMIT = "pre-commit prepare-commit-msg commit-msg post-commit post-rewrite";
const OF_MERGE = "pre-merge-commit prepare-commit-msg commit-msg post-merge";
const OF_REFS = "reference-transaction post-index-change";

/** The hooks that each git command runs, beside those of `OF_REFS`. */
const HOOKS = new Map([
  ...["commit", "cherry-pick", "revert"].map((name) => [name, OF_COMMIT] as const),
  ...["checkout", "switch", "restore", "worktree add"].map((name) => [name, "post-checkout"] as const),
  ...["add", "rm", "mv", "reset", "stash", "branch", "tag", "fetch"].map((name) => [name, ""] as const),
  ["merge", OF_MERGE],
  ["pull", `${OF_MERGE} pre-rebase post-rewrite`],
  ["rebase", `${OF_COMMIT} pre-rebase post-checkout`],
  ["am", "applypatch-msg pre-applypatch post-applypatch"],
  ["push", "pre-push pre-receive update proc-receive post-receive post-update push-to-checkout"],
  ...["checkout", "merge", "close"].map((name) => [`gh pr ${name}`, "post-checkout post-merge"] as const),
]);
/** These need credentials, or write what no confined command may. */
const NEEDS_OUTSIDE = /^(?:push|pull|fetch|ls-remote|worktree add|gh .*)$/;
/** What `git lfs install` writes, which runs nothing of the project's. */
const LFS_HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (?:echo|printf) >&2 (?:"[^"$`]*" ?)+; exit 2; \}\ngit lfs [\w-]+ "\$@"\n?$/;
/** The settings that name no program. */
const PLAIN_SETTING =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|hookspath)|extensions\.(?:objectformat|refstorage)|(?:user|branch|pull|push)\..*|remote\..*\.(?:url|pushurl|fetch|tagopt|gh-resolved|promisor|partialclonefilter)|submodule\.(?:.*\.)?(?:url|active)|lfs\.repositoryformatversion)$/;

function askGit(folder: string, ...args: string[]): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync(findProgram("git") ?? "/usr/bin/git", args, { cwd: folder, encoding: "utf8" }).stdout?.trim() ?? "";
}

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Those of these git commands that would run a hook in this folder. */
function hookedAmong(commands: string[], folder: string): string[] {
  const hookable = commands.filter((name) => HOOKS.has(name));
  const named = hookable.length > 0 ? askGit(folder, "rev-parse", "--git-path", "hooks") : "";
  if (named === "") return [];
  const hooks = resolve(folder, named);
  // Husky has a stub for every hook, which runs the project's script of that name if there is one.
  const isUsed = (hook: string): boolean => basename(hooks) !== "_" || existsSync(join(hooks, "..", hook));
  const runs = (hook: string): boolean =>
    isRunnable(join(hooks, hook)) && isUsed(hook) && !LFS_HOOK.test(textOf(join(hooks, hook)));
  return hookable.filter((name) => `${HOOKS.get(name)} ${OF_REFS}`.trim().split(" ").some(runs));
}

/** A repository inside the project or a temporary folder has settings that no rule guards, so any script may have written them. */
function hasUnguardedSettings(folder: string, { root }: Workspace): boolean {
  const own = commonGitFolder(root);
  const open = pathWithin(root, folder) === undefined ? ["/tmp", "/var/tmp"] : [root];
  for (let inner = folder; open.some((top) => pathWithin(top, inner)); inner = dirname(inner)) {
    const common = commonGitFolder(inner) ?? (existsSync(join(inner, "HEAD")) ? inner : undefined);
    if (common === undefined || (own !== undefined && pathWithin(own, common) !== undefined)) continue;
    const names = askGit(folder, "config", "--local", "--name-only", "--list").split("\n");
    return names.some((name) => name !== "" && !PLAIN_SETTING.test(name));
  }
  return false;
}

/** The folder, or the nearest above it that exists: the command may make it first. */
function nearestFolder(path: string): string {
  return existsSync(`${path}/`) ? realPath(path) : nearestFolder(dirname(path));
}

/**
 * Where a command has to run because its git would start the project's code: `confined`, or `outside` if it cannot
 * work confined, so that a person is asked. Undefined if git starts none.
 */
export function placeForGit({ run, gitFolders = [] }: Plan, workspace: Workspace): "confined" | "outside" | undefined {
  const commands = run.flatMap((entry) => /(?<=^git )(?:worktree add|[\w-]+)|^gh pr \w+/.exec(entry)?.[0] ?? []);
  let place: "confined" | undefined;
  for (const folder of new Set(gitFolders.map((path) => nearestFolder(workspace.absolute(path))))) {
    const unread = hasUnguardedSettings(folder, workspace) ? commands : hookedAmong(commands, folder);
    if (unread.some((name) => NEEDS_OUTSIDE.test(name))) return "outside";
    const commits = unread.some((name) => HOOKS.get(name)?.includes("commit"));
    if (commits && askGit(folder, "config", "--bool", "commit.gpgsign") === "true") return "outside";
    if (unread.length > 0) place = "confined";
  }
  return place;
}
