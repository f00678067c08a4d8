import { spawnSync } from "node:child_process";
import { hasHappened } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { AskOptions } from "../step-sender.ts";
import type { Grant } from "../grant.ts";
import { Refusal } from "../refusal.ts";
import { git, isAbsent, MAX_UPDATES, pushAction, RECEIPT_OPTION, type Update } from "./updates.ts";

/** What `git push` would change. git itself reads the refspecs, in a dry run. */
export function plannedUpdates(remote: string, refspecs: string[]): Update[] {
  const plan = git(["push", "--dry-run", "--porcelain", "--no-verify", "--", remote, ...refspecs]);
  const changes = [...plan.matchAll(/^[ +*-]\t(.*):([^:\t]+)\t/gm)];
  if (changes.length > MAX_UPDATES)
    throw new HoldfastError("too_large", `A push may have at most ${MAX_UPDATES} refs.`);
  if (changes.length === 0) return [];
  const listed = git(["ls-remote", "--", pushLocation(remote), ...changes.map((change) => change[2]!)]).split("\n");
  const current = new Map(listed.map((line) => line.split("\t").reverse() as [string, string]));
  return changes.map(([, source, ref = ""]) => {
    const [from, to] = [current.get(ref), source ? git(["rev-parse", "--verify", source]) : undefined];
    const zeros = "0".repeat((from ?? to ?? "").length);
    return { ref, from: from ?? zeros, to: to ?? zeros };
  });
}

/** A remote's address. One that is not configured is an address already. */
export function pushLocation(remote: string): string {
  return git(["remote"]).split("\n").includes(remote) ? git(["remote", "get-url", "--push", "--", remote]) : remote;
}

/** Gets a receipt for each update, and pushes exactly those commits. Says whether the remote took them. */
export async function pushWithReceipts(
  grant: Grant,
  { remote, repository, updates }: { remote: string; repository: string; updates: Update[] },
  options: AskOptions,
): Promise<boolean> {
  const decisions = [];
  for (const update of updates) {
    const decision = await grant.ask(pushAction(repository, update), options);
    if (!hasHappened(decision)) throw new Refusal(decision);
    decisions.push(decision);
  }
  const receipts = decisions.map(({ receipt }) => `--push-option=${RECEIPT_OPTION}${receipt}`);
  // The lease holds the push to the old commit that was judged, even on a remote with no guard.
  const leases = updates.map(({ ref, from }) => `--force-with-lease=${ref}:${isAbsent(from) ? "" : from}`);
  const refspecs = updates.map(({ ref, to }) => `${isAbsent(to) ? "" : to}:${ref}`);
  const args = ["push", "--atomic", "--no-follow-tags", ...receipts, ...leases, "--", remote, ...refspecs];
  const ok = spawnSync("git", args, { stdio: "inherit" }).status === 0;
  for (const { id } of decisions) await grant.report(id, { ok });
  return ok;
}
