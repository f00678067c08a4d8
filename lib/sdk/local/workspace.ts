import { readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import type { OnDisk } from "../../core/records/step.ts";
import { otherWorktrees, repositoryAround } from "./worktrees.ts";

const MAX_LINKS = 40;

/** Where a path leads, also when its end does not exist yet or is a link to something that does not. */
export function realPath(path: string, links: number = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if ((code !== "ENOENT" && code !== "ENOTDIR") || dirname(path) === path || links > MAX_LINKS) throw error;
  }
  const folder = realPath(dirname(path), links);
  const place = join(folder, basename(path));
  const target = linkTarget(place);
  if (target === undefined) return place;
  return realPath(isAbsolute(target) ? target : `${folder}${sep}${target}`, links + 1);
}

export function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The path from `folder`, with forward slashes, if it lies within. */
export function pathWithin(folder: string, path: string): string | undefined {
  const steps = relative(folder, path);
  return steps.split(sep)[0] === ".." || isAbsolute(steps) ? undefined : steps.replaceAll(sep, "/");
}

function expandHome(path: string): string {
  return /^~(?:$|[/\\])/.test(path) ? homedir() + path.slice(1) : path;
}

function fromHome(real: string): string | undefined {
  const home = realPath(homedir());
  const inHome = dirname(home) === home ? undefined : pathWithin(home, real);
  return inHome === undefined ? undefined : `~/${inHome}`;
}

/** The repository around a folder, or else the folder. A repository of dotfiles does not make home a project. */
export function projectAround(folder: string): string {
  const top = repositoryAround(realPath(folder))?.top;
  return top === undefined || pathWithin(top, realPath(homedir())) !== undefined ? folder : top;
}

/** A project's folder. The gate reads paths by their spelling, so this looks at the disk on its behalf. */
export class Workspace {
  readonly root: string;

  constructor(folder: string) {
    this.root = realpathSync.native(folder);
  }

  /** For an action's `workspace`, which is a POSIX path. */
  get field(): string | undefined {
    return this.root.startsWith("/") ? this.root : undefined;
  }

  /** What an action says of the project's folders. One under the home folder can be named from `~` too. */
  get folders(): Pick<OnDisk, "workspace" | "worktrees"> {
    if (this.field === undefined) return {};
    const others = otherWorktrees(this.root);
    const worktrees = [...others, ...[this.root, ...others].flatMap((folder) => fromHome(folder) ?? [])];
    return { workspace: this.field, ...(worktrees.length > 0 && { worktrees }) };
  }

  /** The absolute form of a path as the gate spells it. */
  absolute(path: string): string {
    return resolve(this.root, expandHome(path));
  }

  /** Where `path` really leads, as the gate spells it: from the project, from `~` or from `/`. A folder ends in `/`. */
  locate(path: string, cwd: string = this.root): string {
    const expanded = expandHome(path);
    const real = realPath(resolve(cwd, expanded));
    // One tool tidies `link/..` away first, and another leaves it to the system.
    if (expanded.includes("..") && real !== realPath(isAbsolute(expanded) ? expanded : cwd + sep + expanded)) {
      throw new HoldfastError("invalid", "The path has .. after a symbolic link, so it may mean two places.");
    }
    const spelled = this.spell(real);
    return isFolder(real) && !spelled.endsWith("/") ? `${spelled}/` : spelled;
  }

  /** Makes the file names that head a search's lines relative, so that the gate knows whose lines they are. */
  shortenPaths(text: string): string {
    return `\n${text}`.replaceAll(`\n${this.root}${sep}`, "\n").slice(1);
  }

  /** An absolute path as the gate spells it. It follows no link. */
  spell(real: string): string {
    const inProject = pathWithin(this.root, real);
    if (inProject !== undefined) return inProject.startsWith("~") ? `./${inProject}` : inProject || ".";
    return fromHome(real) ?? (real.startsWith("/") ? real : `/${real.replaceAll(sep, "/")}`);
  }
}
