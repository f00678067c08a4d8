import { closeSync, constants, fsyncSync, openSync } from "node:fs";
import { HoldfastError } from "../../../core/records/errors.ts";
import { findProgram } from "../availability.ts";
import { NO_ENVIRONMENT } from "../environment.ts";
import { statOf } from "./disk.ts";

/** Past this many, flushing the whole file system once is sooner done. */
const MOST_SINGLY = 100;

/** Puts on disk all that was written to the file systems of these folders. */
export function flushAll(folders: string[]): void {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const program = findProgram("sync", folders) ?? "/bin/sync";
  const { status, stderr, error } = spawnSync(program, ["-f", ...folders], { env: NO_ENVIRONMENT, encoding: "utf8" });
  if (status !== 0)
    throw new HoldfastError("unavailable", `The disk could not be flushed (${error?.message ?? stderr.trim()}).`);
}

/** Puts these files and folders on disk. They lie in the file systems of `folders`. A link goes with its folder. */
export function flush(paths: (Buffer | string)[], folders: string[]): void {
  if (paths.length > MOST_SINGLY) return flushAll(folders);
  for (const path of paths) {
    const stat = statOf(path);
    if (!stat?.isFile() && !stat?.isDirectory()) continue;
    // One that its owner may not read cannot be opened.
    if ((stat.mode & 0o400n) === 0n) return flushAll(folders);
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
