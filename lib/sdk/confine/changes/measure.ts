import { type BigIntStats, chmodSync, readFileSync } from "node:fs";
import type { Layer } from "../sandbox.ts";
import {
  type BytePath,
  type Change,
  childOf,
  contentOf,
  type Entry,
  entryOf,
  fileAt,
  namesIn,
  statOf,
} from "./disk.ts";
import type { Listing } from "./listing.ts";
import { replacedFolders } from "./replaced-folders.ts";

const MOST_BLANK_BYTES = 16n;

export interface MeasuredChange extends Change {
  /** Something else changed this path while the command ran. */
  isContested: boolean;
  /** A file that had text is blank now, or a link. That counts as deleting it. */
  isEmptied?: boolean;
  /** A file of the project that this one was made a hard link to. */
  linkedTo?: BytePath;
}

/** A file with the same bytes and a new time, which build tools go by. */
export interface Retimed {
  layer: number;
  path: BytePath;
  mark: string;
  seconds: number;
}

export interface Measurement {
  /** A folder comes before what it holds. */
  changes: MeasuredChange[];
  retimed: Retimed[];
}

export interface Baseline {
  /** The disk's clock just before the command began, in nanoseconds. */
  started: bigint;
  listings: Listing[];
}

/** A path of the upper layer, and what the project has there. */
interface Pair {
  path: BytePath;
  upper: BigIntStats;
  lower?: BigIntStats;
  isUnderReplaced: boolean;
}

/** All that differs between the project and the command's copy of it. */
export function measure(layers: Layer[], { started, listings }: Baseline): Measurement {
  const measurement: Measurement = { changes: [], retimed: [] };
  layers.forEach((layer, index) => measureLayer({ layer, index, started, listing: listings[index]! }, measurement));
  return measurement;
}

function pairsOf({ upper, folder }: Layer, listing: Listing): Pair[] {
  const pairs: Pair[] = [];
  function visit(parent: BytePath, hasLower: boolean, isUnderReplaced: boolean): void {
    for (const name of namesIn(fileAt(upper, parent))) {
      const path = childOf(parent, name);
      const stat = statOf(fileAt(upper, path))!;
      const lower = hasLower ? statOf(fileAt(folder, path)) : undefined;
      pairs.push({ path, upper: stat, lower, isUnderReplaced });
      const needed = stat.isDirectory() ? 0o700 : stat.isFile() ? 0o400 : 0;
      if ((Number(stat.mode) & needed) !== needed) chmodSync(fileAt(upper, path), Number(stat.mode) | needed);
      const isFolderToo = lower?.isDirectory() ?? false;
      if (!stat.isDirectory()) continue;
      visit(path, isFolderToo, isUnderReplaced || (isFolderToo && listing.isReplaced(path, lower!.ino)));
    }
  }
  visit("", true, false);
  return pairs;
}

function hasSameContent(file: Buffer, before: Entry, after: Entry): boolean {
  try {
    return contentOf(file, before) === after.content;
  } catch {
    return false;
  }
}

/** `echo > file` leaves a newline. */
function isBlank(file: Buffer, stat: BigIntStats): boolean {
  return stat.isFile() && (stat.size === 0n || (stat.size <= MOST_BLANK_BYTES && !readFileSync(file, "utf8").trim()));
}

function measureLayer(
  { layer, index, started, listing }: { layer: Layer; index: number; started: bigint; listing: Listing },
  { changes, retimed }: Measurement,
): void {
  const pairs = pairsOf(layer, listing);
  const inUpper = new Set(pairs.map(({ path }) => path));
  const merged = pairs
    .filter(({ upper, lower }) => upper.isDirectory() && lower?.isDirectory())
    .map(({ path }) => path);
  const replaced = replacedFolders(layer, merged);
  const existing = pairs.filter(({ upper, lower }) => upper.isFile() && upper.nlink > 1n && lower?.isFile());
  const linked = new Map(existing.map(({ upper, path }) => [upper.ino, path]));

  function removeContents(parent: BytePath): void {
    for (const name of namesIn(fileAt(layer.folder, parent))) {
      const path = childOf(parent, name);
      const lower = inUpper.has(path) ? undefined : statOf(fileAt(layer.folder, path));
      if (!lower) continue;
      changes.push({ layer: index, path, before: entryOf(lower), isContested: lower.ctimeNs > started });
      if (lower.isDirectory()) removeContents(path);
    }
  }

  for (const { path, upper, lower, isUnderReplaced } of pairs) {
    const [before, found] = [lower && entryOf(lower), entryOf(upper)];
    // A deletion is a device in the layer. A pipe or socket is of no use once its command has ended.
    const after = found.kind === "special" ? undefined : found;
    if (after) after.content = contentOf(fileAt(layer.upper, path), after);
    const isSame =
      before?.kind === after?.kind &&
      before?.mode === after?.mode &&
      (after?.content === undefined ||
        (lower!.size === upper.size && hasSameContent(fileAt(layer.folder, path), before!, after)));
    if (!isSame) {
      const isContested = isUnderReplaced || (lower ? lower.ctimeNs > started : listing.had(path));
      const other = upper.nlink > 1n ? linked.get(upper.ino) : undefined;
      const isEmptied =
        before?.kind === "file" &&
        (after?.kind === "link" || isBlank(fileAt(layer.upper, path), upper)) &&
        !isBlank(fileAt(layer.folder, path), lower!);
      const linkedTo = other === path ? undefined : other;
      changes.push({ layer: index, path, before, after, isContested, isEmptied, linkedTo });
    } else if (before?.kind === "file" && lower!.mtimeNs !== upper.mtimeNs && lower!.ctimeNs <= started) {
      retimed.push({ layer: index, path, mark: before.mark, seconds: Number(upper.mtimeNs) / 1e9 });
    }
    if (before?.kind === "folder" && (after?.kind !== "folder" || replaced.has(path))) removeContents(path);
  }
}
