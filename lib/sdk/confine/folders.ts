import {
  chmodSync,
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { shortHash } from "../local/evidence.ts";

const QUIETLY = { throwIfNoEntry: false } as const;
const SLASH = Buffer.from("/");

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
    return lstatSync(path, QUIETLY);
  } catch {
    return undefined;
  }
}

/** Where these paths really are, each once. Those that are relative or lead nowhere are left out. */
export function existing(paths: (string | undefined)[]): string[] {
  const found = paths.flatMap((path) => {
    try {
      return path?.startsWith("/") && existsSync(path) ? [realpathSync.native(path)] : [];
    } catch {
      return [];
    }
  });
  return [...new Set(found)];
}

export function entriesOf(folder: string): Dirent[] {
  try {
    // Throwing is slow.
    return !existsSync(folder) ? [] : readdirSync(folder, { withFileTypes: true });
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

/** Unlike `rmSync`, it copes with folders that even their owner may not enter, which the kernel and commands leave. */
export function removeTree(path: string | Buffer): void {
  try {
    const stats = lstatSync(path, QUIETLY);
    if (!stats?.isDirectory()) return stats && unlinkSync(path);
    if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
    // A name need not be UTF-8.
    for (const name of readdirSync(path, "buffer")) removeTree(Buffer.concat([Buffer.from(path), SLASH, name]));
    rmdirSync(path);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
