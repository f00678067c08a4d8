import type { Decision } from "../../core/records/decision.ts";
import type { ChangesAction } from "../../core/records/step.ts";
import { linkOf } from "../local/denial.ts";

const MOST_NAMED = 8;

/** A few names, each on one line whatever it holds. */
export function someOf(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED).map((name) => (/^[\w./@+~-]+$/.test(name) ? name : JSON.stringify(name)));
  return shown.join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");
}

export function summaryOf({ creates = [], writes = [], deletes = [] }: ChangesAction): string {
  const lists = { deleted: deletes, changed: writes, created: creates.filter((path) => !path.endsWith("/")) };
  const parts = Object.entries(lists).flatMap(([verb, paths]) => (paths.length > 0 ? `${verb} ${someOf(paths)}` : []));
  return parts.join("; ") || (creates.length > 0 ? `created ${someOf(creates)}` : "git's own records");
}

/** Where a script did what git may do as a command of its own, that is the way forward. */
function adviceOn({ creates = [] }: ChangesAction): string {
  if (creates.some((path) => /^\.git\/worktrees\/[^/]+\/commondir$/.test(path)))
    return "A confined command cannot add a worktree. Run `git worktree add` as a command of its own.";
  if (creates.includes(".git/HEAD"))
    return "A confined command cannot make the project a repository. Run `git init` as a command of its own first.";
  return "Do not look for another way to the same effect. If the rule is wrong for this work, tell the user why.";
}

export function refusedNotice(action: ChangesAction, { reason }: Decision): string {
  return `Holdfast: none of the command's changes were applied (${summaryOf(action)}). ${reason}\n${adviceOn(action)}`;
}

export function waitingNotice(action: ChangesAction, decision: Decision, url: string): string {
  return [
    `Holdfast: the command's changes are not applied yet (${summaryOf(action)}). ${decision.reason}`,
    `A person has to approve them. Give the user this link: ${linkOf(decision, url)}`,
    "Do not run the command again. Once approved, they are applied before the next call, or by `holdfast changes`.",
  ].join("\n");
}

export function appliedNotice(summary: string | undefined): string {
  return `Holdfast: the command's changes are now applied (${summary}).`;
}

export function conflictNotice(paths: string[]): string {
  return `Holdfast: none of the command's changes were applied, because something else changed ${someOf(paths)} meanwhile. Look at what is there now, and run the command again.`;
}

export function partlyAppliedNotice(summary: string, staging: string): string {
  return `Holdfast: the command's changes may be applied only in part (${summary}). Applying them was cut off, and ${staging} has been removed since. Look at what is there now.`;
}

export function droppedNotice(cause: string): string {
  return `Holdfast: none of the command's changes were applied. ${cause}`;
}

export function idleServerNotice(port: number): string {
  return `Holdfast: this command is confined, so only its own processes can reach port ${port}. A browser or another command cannot.`;
}
