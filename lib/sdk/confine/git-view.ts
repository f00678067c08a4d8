// git must not take a hidden file for an emptied one, or `git add -A` would commit that.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Repository } from "../local/worktrees.ts";
import { existing, isWithin, statOf, textOf } from "./folders.ts";
import type { Layer } from "./mounts.ts";
import type { Placeholders } from "./placeholders.ts";

/** Hidden files that git tracks. The sandbox marks them `skip-worktree` for as long as the command runs. */
export interface Tracked {
  root: string;
  index: string;
  paths: string[];
}

function ignoreLine(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}\n`;
}

/** Has git ignore the hidden files, and gives those that it may track, for which that is not enough. */
export function hideFromGit(
  { top: root, own, common }: Repository,
  hidden: string[],
  placeholders: Placeholders,
): Tracked | undefined {
  const paths = hidden.filter((path) => isWithin(root, path) && path !== root).map((path) => relative(root, path));
  if (paths.length === 0) return undefined;

  const exclude = join(common, "info", "exclude");
  if (!statOf(exclude)) {
    // A mount needs a file to cover. One made in the layer would count as the command's change.
    mkdirSync(dirname(exclude), { recursive: true });
    writeFileSync(exclude, "", { flag: "a" });
  }
  const ignored = Buffer.from(`${textOf(exclude)}\n${paths.map(ignoreLine).join("")}`);
  for (const file of existing([exclude])) placeholders.rewrite(file, ignored);

  const [index] = existing([join(own, "index")]);
  if (index === undefined) return undefined;
  const bytes = readFileSync(index);
  // Version 4 shortens its paths, and a split index keeps them elsewhere.
  const isPlain = bytes[7] !== 4 && !entriesAreShared(bytes);
  const listed = paths.filter(
    (path) => !isPlain || bytes.includes(statOf(join(root, path))?.isDirectory() ? `${path}/` : `${path}\0`),
  );
  return listed.length > 0 ? { root, index, paths: listed } : undefined;
}

/** An extension is four letters and a length, whose first byte is zero below 16 MB. */
function entriesAreShared(index: Buffer): boolean {
  return index.includes("link\0\0");
}

/** Takes the marked index out of the layer, for a command that left it alone. */
export function dropMarkedIndex({ index }: Tracked, layers: Layer[]): void {
  const layer = layers.findLast(({ folder }) => isWithin(folder, index));
  if (!layer) return;
  const copy = join(layer.upper, relative(layer.folder, index));
  // The command chose what the layer holds, and a link in it could lead anywhere.
  if (existing([copy])[0] === join(existing([layer.upper])[0] ?? "", relative(layer.folder, index))) rmSync(copy);
}
