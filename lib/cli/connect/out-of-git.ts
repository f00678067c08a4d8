import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { realPath } from "../../sdk/local/workspace.ts";

/** What git prints in the file's folder. Undefined if it says no, is not installed, or finds no repository. */
export function git(file: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd: dirname(file), encoding: "utf8", maxBuffer: 2 ** 26 });
  return status === 0 ? stdout.replace(/\n$/, "") : undefined;
}

/** `kept` if `git add -A` would leave the file out. */
export function standingInGit(path: string): "kept" | "addable" | "tracked" {
  const file = realPath(path);
  const listed = git(
    file,
    "--literal-pathspecs",
    "ls-files",
    "-t",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    basename(file),
  );
  return !listed || listed.startsWith("S") ? "kept" : listed.startsWith("?") ? "addable" : "tracked";
}

/**
 * Keeps a file with this machine's paths out of commits, and changes no file that others share. Gives what the user
 * should know. A tracked file that the user named is meant to be shared, and is left to them.
 */
export function keepOutOfGit(path: string, { isNamed }: { isNamed: boolean }): string[] {
  const file = realPath(path);
  const standing = standingInGit(file);
  if (standing === "addable") {
    const exclude = resolve(dirname(file), git(file, "rev-parse", "--git-path", "info/exclude")!);
    const pattern = `/${git(file, "rev-parse", "--show-prefix")}${basename(file)}`.replace(/[\\*?[ ]/g, "\\$&");
    mkdirSync(dirname(exclude), { recursive: true });
    const before = existsSync(exclude) ? readFileSync(exclude, "utf8") : "";
    if (!before.split("\n").includes(pattern))
      appendFileSync(exclude, `${/[^\n]$/.test(before) ? "\n" : ""}${pattern}\n`);
  }
  if (
    standing === "tracked" &&
    !isNamed &&
    git(file, "update-index", "--skip-worktree", "--", basename(file)) !== undefined
  ) {
    return [`git tracks ${file}, so it is now marked skip-worktree, and no change to it is committed.`];
  }
  return gitCautions(file);
}

export function gitCautions(file: string): string[] {
  return standingInGit(file) === "kept"
    ? []
    : [`git may commit ${file}, which holds this machine's paths. Have git ignore it.`];
}

/** Lets git see changes to a tracked file again. */
export function returnToGit(path: string): void {
  const file = realPath(path);
  git(file, "update-index", "--no-skip-worktree", "--", basename(file));
}
