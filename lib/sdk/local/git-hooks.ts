import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";

const OF_COMMIT = "pre-commit prepare-commit-msg commit-msg post-commit post-rewrite";

/** The hooks that each git command runs, beside those of `ALWAYS`. */
const HOOKS: Record<string, string> = {
  commit: OF_COMMIT,
  "cherry-pick": OF_COMMIT,
  revert: OF_COMMIT,
  merge: "pre-merge-commit prepare-commit-msg commit-msg post-merge",
  rebase: `${OF_COMMIT} pre-rebase post-checkout`,
  am: "applypatch-msg pre-applypatch post-applypatch",
  checkout: "post-checkout",
  switch: "post-checkout",
  restore: "post-checkout",
  ...Object.fromEntries(["add", "rm", "mv", "reset", "stash", "branch", "tag"].map((name) => [name, ""])),
};
const ALWAYS = "reference-transaction post-index-change";
/** These need credentials, which a confined command does not have. */
const NEEDS_CREDENTIALS = /^(?:git (?:push|pull|fetch|clone|ls-remote)|gh|glab)(?: |$)/;

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Will these programs run one of the repository's hooks, and can they work confined? `run` is a plan's. */
export function runsGitHooks(run: string[], cwd: string): boolean {
  const commands = run
    .flatMap((entry) => /^git ([\w-]+)/.exec(entry)?.[1] ?? [])
    .filter((name) => Object.hasOwn(HOOKS, name));
  if (commands.length === 0 || run.some((entry) => NEEDS_CREDENTIALS.test(entry))) return false;
  const git = (...args: string[]): string => spawnSync("git", args, { cwd, encoding: "utf8" }).stdout?.trim() ?? "";
  const named = git("rev-parse", "--git-path", "hooks");
  if (named === "") return false;
  const folder = resolve(cwd, named);
  // Husky has a stub for every hook, which runs the project's script of that name if there is one.
  const isUsed = (hook: string): boolean => basename(folder) !== "_" || existsSync(join(folder, "..", hook));
  const hooks = commands.flatMap((name) => `${HOOKS[name]} ${ALWAYS}`.trim().split(" "));
  if (!hooks.some((hook) => isRunnable(join(folder, hook)) && isUsed(hook))) return false;
  const signs = commands.some((name) => HOOKS[name]!.includes("commit")) && git("config", "--bool", "commit.gpgsign");
  return signs !== "true";
}
