// These changes are to files that git keeps for itself, but are not its bookkeeping: they lose work, or break the repository.
import { readFileSync } from "node:fs";
import type { Repository } from "../../local/worktrees.ts";
import { textOf } from "../folders.ts";
import type { Layer } from "../sandbox.ts";
import { type BytePath, fileAt, toBytePath } from "./disk.ts";
import { askGit } from "./git.ts";
import { absolutePath } from "./links.ts";
import type { MeasuredChange } from "./measure.ts";

/** An index ends in the hash of the rest, or in zeros. */
function isWholeIndex(bytes: Buffer): boolean {
  const endsIn = (algorithm: string, length: number): boolean => {
    const hash = process.getBuiltinModule("node:crypto").hash(algorithm, bytes.subarray(0, -length), "buffer");
    return [hash, Buffer.alloc(length)].some((end) => end.equals(bytes.subarray(-length)));
  };
  return endsIn("sha1", 20) || endsIn("sha256", 32);
}

/** Is this file of a git folder one that git could not have written? */
export function isMalformed(name: BytePath, file: Buffer): boolean {
  if (name === "index") return !isWholeIndex(readFileSync(file));
  if (name === "packed-refs") return !/^(?:# pack-refs|[0-9a-f]{40})/.test(readFileSync(file, "latin1"));
  return /^(?:HEAD$|refs\/)/.test(name) && !/^(?:ref: refs\/|[0-9a-f]{40})/.test(readFileSync(file, "latin1"));
}

function stashesIn(log: Buffer): string[] {
  return readFileSync(log, "latin1").match(/(?<=^\w+ )\w+/gm) ?? [];
}

/** The changes that take away the branch which is checked out, or a stash that was not taken back into the files. */
export function lossesAmong(
  changes: MeasuredChange[],
  layers: Layer[],
  { top, own, common }: Repository,
): MeasuredChange[] {
  const byPath = new Map(changes.map((change) => [absolutePath(change, layers), change]));
  const changeOf = (path: string): MeasuredChange | undefined => byPath.get(toBytePath(path));
  const losses: MeasuredChange[] = [];

  const branch = changeOf(`${common}/${/^ref: (.+)/.exec(textOf(`${own}/HEAD`))?.[1]}`);
  if (branch && !branch.after && !changeOf(`${own}/HEAD`) && !changeOf(`${common}/packed-refs`)) losses.push(branch);

  const log = changeOf(`${common}/logs/refs/stash`);
  if (log?.before?.kind !== "file") return losses;
  const { folder, upper } = layers[log.layer]!;
  const before = stashesIn(fileAt(folder, log.path));
  const after = log.after?.kind === "file" ? stashesIn(fileAt(upper, log.path)) : [];
  function isTakenBack(stash: string): boolean {
    const tracked = askGit(own, ["diff-tree", "-r", "-z", "--name-only", `${stash}^`, stash]);
    const paths = (tracked || askGit(own, ["ls-tree", "-r", "-z", "--name-only", `${stash}^3`]))?.split("\0") ?? [];
    return paths.some((path) => path !== "" && byPath.has(`${toBytePath(top)}/${path}`));
  }
  // With as many as before, one was taken back and another made.
  const isLost = after.length < before.length && !before.every((stash) => after.includes(stash) || isTakenBack(stash));
  return isLost ? [...losses, log] : losses;
}
