import { overlaps } from "../core/policy/glob/glob.ts";
import { isSweeping } from "../core/policy/map/naming.ts";
import type { Effect } from "../core/records/effect.ts";
import type { LabelledFiles } from "./labelled-files.ts";

const FILE = "file:";
const TREE = "/**";

/** A label that a step finds in a file which an earlier step wrote. */
export interface Copy {
  label: string;
  /** The file was made straight from a labelled one, and not by a search or from a larger tree. */
  isWhole: boolean;
  /** Git made it from the whole project, as `git diff` does, so it may go back into files. */
  isFromGit: boolean;
}

function isMadeByGit({ run, read }: Effect): boolean {
  return (run?.every((entry) => entry.startsWith("git ")) && read?.every(isSweeping)) ?? false;
}

/** In a copy of the project, `/tmp/copy/src/a.ts` holds no more than `src/a.ts` does. */
function isOtherFileOfCopy(entry: string, written: string, writer: Effect, files: LabelledFiles[]): boolean {
  const folder = written.slice(0, -2);
  if (files.length === 0 || !written.endsWith(TREE) || !entry.startsWith(folder)) return false;
  if (!writer.read?.every(isSweeping)) return false;
  // The copy may lie one folder further down, under the project's own name.
  const below = entry.slice(folder.length);
  return ![below, below.replace(/^[^/]*\//, "")].some((path) => files.some((one) => one.isCarriedBy(path)));
}

/** The labels that reached these entries in earlier steps. `writers` are the steps that let a label reach a file. */
export function copiesAmong(entries: readonly string[], writers: readonly Effect[], all: LabelledFiles[]): Copy[] {
  const copies = new Map<string, Copy>();
  for (const writer of writers) {
    for (const { label, to } of writer.flows ?? []) {
      const known = copies.get(label);
      if (known?.isWhole) continue;
      const files = all.filter((one) => one.label === label);
      const written = to.flatMap((audience) => (audience.startsWith(FILE) ? [audience.slice(FILE.length)] : []));
      const isRead = (path: string): boolean =>
        entries.some((entry) => overlaps("read", entry, path) && !isOtherFileOfCopy(entry, path, writer, files));
      if (!written.some(isRead)) continue;
      const isOpened = writer.read?.some((entry) => files.some((one) => one.isOpenedBy(entry))) ?? false;
      const isWhole = isOpened && written.some((path) => entries.includes(path) && !isSweeping(path));
      const isFromGit = files.length > 0 && !isOpened && isMadeByGit(writer) && (known?.isFromGit ?? true);
      copies.set(label, { label, isWhole, isFromGit });
    }
  }
  return [...copies.values()];
}
