import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../crypto/hash.ts";

/** The latest checkpoint that a server saw. It is kept outside the database, to show a database that has gone back. */
export function knownCheckpointPath(dataDir: string): string {
  return join(dataDir, "latest.checkpoint");
}

/** A crash leaves the old one or the new one. */
export function saveKnownCheckpoint(dataDir: string, note: string): void {
  const path = knownCheckpointPath(dataDir);
  const draft = `${path}.${randomHex(8)}.tmp`;
  try {
    writeFileSync(draft, note, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
