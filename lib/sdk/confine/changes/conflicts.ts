import { realpathSync } from "node:fs";
import type { Layer } from "../sandbox.ts";
import { type BytePath, type Change, childOf, contentOf, entryOf, fileAt, namesIn, parentOf, statOf } from "./disk.ts";
import { absolutePath } from "./links.ts";

/** Is it a folder that is reached through no link? */
export function isRealFolder(path: BytePath): boolean {
  const folder = Buffer.from(path, "latin1");
  try {
    return realpathSync.native(folder, "latin1") === path && statOf(folder)!.isDirectory();
  } catch {
    return false;
  }
}

/** The changes whose place in the project is no longer as it was measured. */
export function conflictsOf(changes: Change[], layers: Layer[]): Change[] {
  const byPath = new Map(changes.map((change) => [absolutePath(change, layers), change]));
  const parents = new Map<BytePath, boolean>();

  function isAsMeasured(change: Change): boolean {
    const { path, before, after } = change;
    const { folder } = layers[change.layer]!;
    const absolute = absolutePath(change, layers);
    const parent = parentOf(absolute);
    if (!parents.has(parent)) parents.set(parent, isRealFolder(parent));
    // Its folder is still to be made, and that change has its own check.
    if (!parents.get(parent)) return !before && byPath.get(parent)?.after?.kind === "folder";
    const stat = statOf(fileAt(folder, path));
    const { mark, changed } = stat ? entryOf(stat) : {};
    if (mark !== before?.mark || changed !== before?.changed)
      return !before && mark === "folder" && after?.kind === "folder";
    if (before?.kind !== "folder" || after?.kind === "folder") return true;
    return namesIn(fileAt(folder, path)).every((name) => byPath.has(childOf(absolute, name)));
  }
  return changes.filter((change) => !isAsMeasured(change));
}

/** Does the layer still hold the very bytes that were put to the gate? */
export function isIntact(changes: Change[], layers: Layer[]): boolean {
  try {
    return changes.every(
      ({ layer, path, after }) =>
        after?.kind !== "file" || contentOf(fileAt(layers[layer]!.upper, path), after) === after.content,
    );
  } catch {
    return false;
  }
}
