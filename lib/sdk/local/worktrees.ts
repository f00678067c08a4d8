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

/** The folder with the objects and refs of the repository whose top is `root`. git takes too long to start. */
export function commonGitFolder(root: string): string | undefined {
  const marker = join(root, ".git");
  if (!existsSync(marker)) return undefined;
  const own = statSync(marker).isDirectory() ? marker : pathIn(marker);
  if (!existsSync(own)) return undefined;
  return realpathSync.native(existsSync(join(own, "commondir")) ? pathIn(join(own, "commondir")) : own);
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
