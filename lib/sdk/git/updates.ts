import { spawnSync } from "node:child_process";
import { HoldfastError } from "../../core/records/errors.ts";
import type { GuardedAction } from "../grant.ts";

/** One ref's change. An id of all zeros means that the ref does not exist on that side. */
export interface Update {
  ref: string;
  from: string;
  to: string;
}

export const RECEIPT_OPTION = "holdfast-receipt=";
export const MAX_UPDATES = 100;

export function isAbsent(objectId: string): boolean {
  return /^0+$/.test(objectId);
}

/** git's output. It inherits the environment, without which a hook cannot see the objects being pushed. */
export function git(args: string[], cwd?: string): string {
  const { status, stdout, stderr, error } = spawnSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error) throw error;
  if (status !== 0) throw new HoldfastError("invalid", `git ${args[0]} failed: ${stderr.trim()}`);
  return stdout.trim();
}

/** `app` for `/srv/app.git`, `host:team/app` and `/work/app/.git`. */
export function repositoryName(location: string): string {
  return location.replace(/[/\\]*(?:\.git)?[/\\]*$/, "").replace(/^.*[/\\:]/s, "");
}

/** No hook is told of `--force`, so each side works it out: the push moves a tag, or drops a ref's commits. */
function isForced({ ref, from, to }: Update): boolean {
  if (isAbsent(from) || isAbsent(to)) return false;
  if (ref.startsWith("refs/tags/")) return from !== to;
  return spawnSync("git", ["--no-replace-objects", "merge-base", "--is-ancestor", from, to]).status !== 0;
}

/** The action that a pusher asks for, and that the guard builds again from what git tells it. */
export function pushAction(repository: string, update: Update): GuardedAction {
  const args = { repository, ...update, force: isForced(update), delete: isAbsent(update.to) };
  return { type: "tool", name: "git.push", args };
}
