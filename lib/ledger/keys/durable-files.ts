import { closeSync, fsyncSync, linkSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { randomHex } from "../../core/crypto/hash.ts";

/**
 * Creates a file unless it exists, and says whether it did. A crash leaves it whole or absent, and at worst a stray
 * `.tmp` beside it. A link, unlike a rename, never replaces what another process made first.
 */
export function createOnce(path: string, text: string, mode: number = 0o644): boolean {
  const temporary = `${path}.${randomHex(8)}.tmp`;
  try {
    writeFileSync(temporary, text, { mode, flag: "wx", flush: true });
    linkSync(temporary, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(temporary, { force: true });
  }
  syncFolder(dirname(path));
  return true;
}

/** Makes a folder and its missing parents, so that they survive a power cut. */
export function makeFolder(path: string): void {
  const first = mkdirSync(resolve(path), { recursive: true, mode: 0o700 }) ?? resolve(path);
  for (let folder = resolve(path); folder.length > dirname(first).length; folder = dirname(folder)) {
    syncFolder(dirname(folder));
  }
}

export function syncFolder(path: string): void {
  // Windows cannot open a folder to flush it.
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A reader finds the old text or the new. With `flush`, so does the next start after a power cut. */
export function replaceFile(path: string, text: string, { flush, mode }: { flush: boolean; mode?: number }): void {
  const temporary = `${path}.${randomHex(8)}.tmp`;
  try {
    writeFileSync(temporary, text, { flush, mode });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  if (flush) syncFolder(dirname(path));
}
