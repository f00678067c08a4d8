import type { ChangesAction } from "../../../core/records/step.ts";
import { pathWithin, type Workspace } from "../../local/workspace.ts";
import type { Layer } from "../sandbox.ts";
import { type Change, parentOf, toText, makesWay } from "./disk.ts";
import { absolutePath, hookNamer, linkFollower } from "./links.ts";
import type { MeasuredChange } from "./measure.ts";

export type ChangedPaths = Pick<ChangesAction, "creates" | "writes" | "deletes" | "links" | "digest">;

/** Gives the function that spells an absolute path for the gate. The second layer is the project's .git. */
export function pathSpeller(workspace: Workspace, layers: Layer[]): (path: string) => string {
  return (path) => {
    const inGit = layers[1] && pathWithin(layers[1].folder, path);
    return inGit === undefined ? workspace.spell(path) : `.git/${inGit}`;
  };
}

/** The changes as the gate is told of them. A path that ends in `/` is a folder. */
export function describeChanges(
  { kept, judged, checkedOut }: { kept: Change[]; judged: MeasuredChange[]; checkedOut?: Set<Change> },
  { workspace, layers, gitFolder }: { workspace: Workspace; layers: Layer[]; gitFolder?: string },
): ChangedPaths {
  if (kept.length === 0) return {};
  const spell = pathSpeller(workspace, layers);
  const follow = linkFollower(kept, layers);
  const hookAt = gitFolder === undefined ? undefined : hookNamer(gitFolder, layers);
  const parents = new Set(judged.map((change) => parentOf(absolutePath(change, layers))));
  const lists = { creates: [] as string[], writes: [] as string[], deletes: [] as string[] };
  const links: [string, string][] = [];

  for (const change of judged) {
    const { before, after, linkedTo, isEmptied } = change;
    const absolute = absolutePath(change, layers);
    const path = spell(toText(absolute));
    // A folder that is gone is told by what it held.
    if (makesWay(change) && (before?.kind !== "folder" || !parents.has(absolute))) {
      lists[checkedOut?.has(change) ? "writes" : "deletes"].push(path);
    }
    if (isEmptied) lists.deletes.push(path);
    if (after) lists[before ? "writes" : "creates"].push(after.kind === "folder" && !before ? `${path}/` : path);
    const hook = after && after.kind !== "folder" && after.mode & 0o111 ? hookAt?.(absolute) : undefined;
    if (hook !== undefined) lists.writes.push(hook);
    if (linkedTo !== undefined) links.push([path, spell(toText(absolutePath({ ...change, path: linkedTo }, layers)))]);
    if (after?.kind !== "link") continue;
    const { path: target, entry } = follow(absolute);
    // Such as a virtual environment's Python. The link gives no more than running that program by its own name would.
    const isProgram = entry?.kind === "file" && (entry.mode & 0o111) !== 0 && /^[/~]/.test(spell(toText(target)));
    if (!isProgram) links.push([path, spell(toText(target)) + (entry?.kind === "file" ? "" : "/")]);
  }

  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const { layer, path, after } of kept) {
    hash.update(JSON.stringify([layer, path, after?.kind, after?.mode, after?.content]));
  }
  return {
    ...Object.fromEntries(Object.entries(lists).filter(([, paths]) => paths.length > 0)),
    ...(links.length > 0 && { links: Object.fromEntries(links) }),
    digest: `sha256:${hash.digest("hex")}`,
  };
}
