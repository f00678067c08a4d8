// Applying has three stages, and the journal says which one a killed process was in.
// 1. Staging puts the new files in a folder of the project. The project's own files are untouched.
// 2. Applying renames each into place, and keeps what it displaces. It can be taken up again at any point.
// 3. Undoing, after a failure, puts back what was displaced. It too can be taken up again.
// Each stage is flushed before the journal names the next, so a power cut is taken up like a kill.
import {
  chmodSync,
  constants,
  copyFileSync,
  linkSync,
  lutimesSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { HoldfastError } from "../../../core/records/errors.ts";
import type { Layer } from "../sandbox.ts";
import { isRealFolder } from "./conflicts.ts";
import { type BytePath, type Change, fileAt, markOf, namesIn, parentOf, statOf, toText, makesWay } from "./disk.ts";
import { flush } from "./flush.ts";
import { absolutePath } from "./links.ts";
import type { Retimed } from "./measure.ts";

export interface Journal {
  layers: Layer[];
  /** The staging folder's name in each layer's folder. A rename cannot cross file systems. */
  staging: string;
  /** Each `after` has the mark of its staged file. */
  changes: Change[];
  /** From `readOnlyFolders`. The command opened them to make its changes, and so does applying. */
  readOnly?: ReadOnlyFolder[];
}

export interface ReadOnlyFolder {
  /** Absolute. */
  path: BytePath;
  mode: number;
}

interface Places {
  target: Buffer;
  staged: Buffer;
  displaced: Buffer;
}

function placesOf({ layers, staging, changes }: Journal, index: number): Places {
  const { layer, path } = changes[index]!;
  const { folder } = layers[layer]!;
  const [staged, displaced] = [fileAt(folder, `${staging}/${index}`), fileAt(folder, `${staging}/${index}.old`)];
  return { target: fileAt(folder, path), staged, displaced };
}

function isLinked(from: Buffer, to: Buffer): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function stage(journal: Journal): void {
  const { layers, staging, changes } = journal;
  for (const layer of new Set(changes.map((change) => change.layer))) {
    mkdirSync(`${layers[layer]!.folder}/${staging}`, { mode: 0o700 });
    writeFileSync(`${layers[layer]!.folder}/${staging}/.gitignore`, "*\n");
  }
  changes.forEach(({ layer, path, after }, index) => {
    if (!after || after.kind === "folder") return;
    const [source, { staged }] = [fileAt(layers[layer]!.upper, path), placesOf(journal, index)];
    const { nlink, mtimeNs } = statOf(source)!;
    if (after.kind === "link") symlinkSync(Buffer.from(after.content!, "latin1"), staged);
    // Hard links become copies, or a later write to one name would change the other unjudged.
    else if (nlink > 1n || !isLinked(source, staged)) {
      copyFileSync(source, staged, constants.COPYFILE_FICLONE);
      lutimesSync(staged, new Date(), Number(mtimeNs) / 1e9);
    }
    if (after.kind === "file") chmodSync(staged, after.mode);
    after.mark = markOf(staged)!;
  });
  flushWith(
    journal,
    changes.map((_, index) => placesOf(journal, index).staged),
  );
}

function flushWith({ layers, staging, changes }: Journal, paths: Buffer[]): void {
  const folders = [...new Set(changes.map(({ layer }) => layers[layer]!.folder))];
  flush([...paths, ...folders.flatMap((folder) => [`${folder}/${staging}`, folder])], folders);
}

/** Puts the renames on disk, and the folders that were made. */
function flushFolders(journal: Journal): void {
  const folders = journal.changes.flatMap((change) => {
    const path = absolutePath(change, journal.layers);
    return change.after?.kind === "folder" ? [parentOf(path), path] : [parentOf(path)];
  });
  flushWith(
    journal,
    [...new Set(folders)].map((path) => Buffer.from(path, "latin1")),
  );
}

/** The folders of the project that hold a change, or go, and that their owner may not write. */
export function readOnlyFolders({ layers, changes }: Journal): ReadOnlyFolder[] {
  const folders = changes.flatMap((change) => {
    const path = absolutePath(change, layers);
    return change.before?.kind === "folder" && makesWay(change) ? [parentOf(path), path] : [parentOf(path)];
  });
  return [...new Set(folders)].flatMap((path) => {
    const stat = statOf(Buffer.from(path, "latin1"));
    const mode = Number(stat?.mode) & 0o7777;
    return stat?.isDirectory() && (mode & 0o200) === 0 ? [{ path, mode }] : [];
  });
}

function setModes(folders: ReadOnlyFolder[] = [], added: number = 0): void {
  for (const { path, mode } of folders) if (isRealFolder(path)) chmodSync(Buffer.from(path, "latin1"), mode | added);
}

/** Objects come first and branches last, so that a git which runs meanwhile finds what a branch names. */
function rankOf({ path, after }: Change): number {
  if (after?.kind === "folder") return 0;
  return /(?:^|\/)objects\//.test(path) ? 1 : /(?:^|\/)(?:refs\/|HEAD$|packed-refs$)/.test(path) ? 3 : 2;
}

function inOrder({ changes }: Journal): { removals: number[]; placings: number[] } {
  const all = [...changes.keys()];
  return {
    removals: all.filter((index) => makesWay(changes[index]!)).reverse(),
    placings: all.filter((index) => changes[index]!.after).sort((a, b) => rankOf(changes[a]!) - rankOf(changes[b]!)),
  };
}

function hasRealParent(change: Change, { layers }: Journal): boolean {
  return isRealFolder(parentOf(absolutePath(change, layers)));
}

/** Throws `conflict` at a path that is no longer as it was measured. */
export function applyStaged(journal: Journal): void {
  const { changes } = journal;
  const { removals, placings } = inOrder(journal);
  function expect(change: Change, isAsMeasured: boolean): void {
    if (isAsMeasured && hasRealParent(change, journal)) return;
    throw new HoldfastError("conflict", `${toText(change.path)} was changed meanwhile.`);
  }

  setModes(journal.readOnly, 0o200);
  for (const index of removals) {
    const [change, { target, displaced }] = [changes[index]!, placesOf(journal, index)];
    if (statOf(displaced)) continue;
    const mark = markOf(target);
    expect(change, mark === change.before!.mark && (mark !== "folder" || namesIn(target).length === 0));
    renameSync(target, displaced);
  }
  for (const index of placings) {
    const [change, { target, staged, displaced }] = [changes[index]!, placesOf(journal, index)];
    const mark = markOf(target);
    if (change.after!.kind === "folder") {
      expect(change, mark === undefined || mark === "folder");
      if (mark === undefined) mkdirSync(target);
      chmodSync(target, change.after!.mode | 0o700);
    } else if (statOf(staged)) {
      const isDisplaced = statOf(displaced) !== undefined;
      expect(change, mark === undefined ? !change.before || isDisplaced : mark === change.before?.mark);
      // With a link, a reader finds the old file or the new one, and never none.
      if (mark !== undefined && !isDisplaced && !isLinked(target, displaced)) renameSync(target, displaced);
      renameSync(staged, target);
    }
  }
  for (const index of placings.toReversed()) {
    const { kind, mode } = changes[index]!.after!;
    if (kind === "folder" && (mode & 0o700) !== 0o700) chmodSync(placesOf(journal, index).target, mode);
  }
  const placed = new Set(
    journal.readOnly?.length ? placings.map((index) => absolutePath(changes[index]!, journal.layers)) : [],
  );
  setModes(journal.readOnly?.filter(({ path }) => !placed.has(path)));
  flushFolders(journal);
}

/** Puts back what `applyStaged` displaced, but leaves whatever somebody has written since, and gives those paths. */
export function undo(journal: Journal): BytePath[] {
  const { changes } = journal;
  const { removals, placings } = inOrder(journal);
  setModes(journal.readOnly, 0o200);
  for (const index of placings.toReversed()) {
    const [change, { target, displaced }] = [changes[index]!, placesOf(journal, index)];
    if (!hasRealParent(change, journal)) continue;
    const mark = markOf(target);
    if (mark !== undefined && mark !== change.after!.mark) continue;
    if (mark === "folder") {
      if (change.before?.kind === "folder") chmodSync(target, change.before.mode);
      else if (namesIn(target).length === 0) rmdirSync(target);
    } else if (!makesWay(change) && statOf(displaced)) renameSync(displaced, target);
    else if (mark !== undefined) unlinkSync(target);
  }
  for (const index of removals.toReversed()) {
    const { target, displaced } = placesOf(journal, index);
    if (statOf(displaced) && hasRealParent(changes[index]!, journal) && !statOf(target)) renameSync(displaced, target);
  }
  setModes(journal.readOnly);
  flushFolders(journal);
  return changes.flatMap(({ path, before }, index) => {
    const { target, displaced } = placesOf(journal, index);
    return statOf(displaced) && markOf(target) !== before!.mark ? [path] : [];
  });
}

export function applyTimes(retimed: Retimed[], layers: Layer[]): void {
  for (const { layer, path, mark, seconds } of retimed) {
    try {
      const file = fileAt(layers[layer]!.folder, path);
      if (markOf(file) === mark) lutimesSync(file, new Date(), seconds);
    } catch {
      // At worst a build tool does its work again.
    }
  }
}
