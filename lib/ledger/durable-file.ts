import { closeSync, fsyncSync, linkSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { randomHex } from "../crypto/hash.ts";

function syncFile(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A crash leaves the whole file or none. Without `replace`, a file that is already there is an `EEXIST` error. */
export function writeDurably(path: string, text: string, options: { mode: number; replace: boolean }): void {
  const temporary = `${path}.${randomHex(6)}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: options.mode, flag: "wx" });
    syncFile(temporary);
    (options.replace ? renameSync : linkSync)(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  syncFile(dirname(path));
}
