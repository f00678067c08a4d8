import { chmodSync, type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, rmSync, type Stats } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { shortHash } from "../local/evidence.ts";

/** What confinement keeps between commands. No confined command sees it. */
export function stateFolder(): string {
  return resolve(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "holdfast");
}

/** A project's part of that. */
export function projectState(root: string): string {
  return join(stateFolder(), "projects", shortHash(root));
}

/** For absolute, tidy paths. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))];
}

/** Undefined for a path that is missing or out of reach. It follows no link. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Where these paths really are, each once. Those that are relative or lead nowhere are left out. */
export function existing(paths: (string | undefined)[]): string[] {
  const found = paths.flatMap((path) => {
    try {
      return path?.startsWith("/") && statOf(path) ? [realpathSync.native(path)] : [];
    } catch {
      return [];
    }
  });
  return [...new Set(found)];
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function textOf(file: string, encoding: "utf8" | "latin1" = "utf8"): string {
  try {
    return readFileSync(file, encoding);
  } catch {
    return "";
  }
}

function openUp(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of entriesOf(folder)) if (entry.isDirectory()) openUp(join(folder, entry.name));
}

/** The kernel, and commands too, leave folders that even their owner may not enter. */
export function removeTree(path: string): void {
  if (statOf(path)?.isDirectory()) openUp(path);
  rmSync(path, { recursive: true, force: true });
}
