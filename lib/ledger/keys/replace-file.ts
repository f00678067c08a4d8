import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { randomHex } from "../../core/crypto/hash.ts";
import { syncFolder } from "./durable-files.ts";

/** A reader finds the old text or the new. With `flush`, so does the next start after a power cut. */
export function replaceFile(path: string, text: string, { flush }: { flush: boolean }): void {
  const draft = `${path}.${randomHex(8)}.tmp`;
  try {
    writeFileSync(draft, text, { flush });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  if (flush) syncFolder(dirname(path));
}
