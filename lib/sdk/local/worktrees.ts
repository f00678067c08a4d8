import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

function pathIn(file: string): string {
  return resolve(
    dirname(file),
    readFileSync(file, "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
}

export interface Repository {
  top: string;
  /** The git folder with this worktree's HEAD and index. */
  own: string;
  /** The git folder with the objects and branches. */
  common: string;
}

/** The repository whose top this is. git takes too long to start. */
function repositoryAt(top: string): Repository | undefined {
  const marker = join(top, ".git");
  if (!existsSync(marker)) return undefined;
  const own = statSync(marker).isDirectory() ? marker : pathIn(marker);
  if (!existsSync(own)) return undefined;
  const common = existsSync(join(own, "commondir")) ? pathIn(join(own, "commondir")) : own;
  return { top, own: realpathSync.native(own), common: realpathSync.native(common) };
}

export function commonGitFolder(root: string): string | undefined {
  return repositoryAt(root)?.common;
}

/** The nearest repository that holds a folder. */
export function repositoryAround(folder: string): Repository | undefined {
  const found = repositoryAt(folder);
  if (found && existsSync(join(found.own, "HEAD"))) return found;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** The other working folders of that repository. Each must point back at it, or naming a folder would claim it. */
export function otherWorktrees(root: string): string[] {
  const common = commonGitFolder(root);
  if (common === undefined) return [];
  const listed = join(common, "worktrees");
  const pointers = existsSync(listed) ? readdirSync(listed).map((name) => join(listed, name, "gitdir")) : [];
  const folders = pointers.filter((file) => existsSync(file)).map((file) => dirname(pathIn(file)));
  if (basename(common) === ".git") folders.push(dirname(common));
  return folders
    .filter((folder) => commonGitFolder(folder) === common)
    .map((folder) => realpathSync.native(folder))
    .filter((folder) => folder !== root)
    .sort();
}
