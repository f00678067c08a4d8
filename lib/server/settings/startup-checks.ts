import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../ledger/database/database.ts";
import { assertFolderFits } from "../../ledger/integrity/folder-identity.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { log } from "../log.ts";
import { isFsyncOff } from "../../ledger/database/open.ts";

interface StartupContext {
  dataDir: string;
  host: string;
  publicUrl?: string;
  database: Database;
  ledger: Ledger | undefined;
}

const LOOPBACK = /^(?:localhost|127\.[\d.]+|::1|\[::1\])$/;

/** Refuses a folder and a database that do not belong together, and warns of what will hurt later. */
export async function runStartupChecks({ dataDir, host, publicUrl, database, ledger }: StartupContext): Promise<void> {
  assertFolderFits(dataDir, ledger?.head.governance);
  const warn = (event: string, message: string): void => log("warn", event, { message });
  if (publicUrl === undefined && !LOOPBACK.test(host)) {
    warn("no_public_url", "Without --public-url, sign-in and the links in webhooks work only on this machine.");
  }
  if (publicUrl?.startsWith("http:") && !LOOPBACK.test(new URL(publicUrl).hostname)) {
    warn("no_tls", "--public-url is not https, so tokens travel in the clear and browsers allow no passkeys.");
  }
  if (await isFsyncOff(database)) {
    warn("no_fsync", "PostgreSQL runs with fsync=off, so a power cut can lose steps that were acknowledged.");
  }
  if (!ledger) return;
  for (const name of readdirSync(dataDir).filter((name) => /^gate.*\.key$/.test(name))) {
    if (process.platform !== "win32" && statSync(join(dataDir, name)).mode & 0o004) {
      warn("key_exposed", `Anyone who can enter the data folder can read ${name}. Run chmod 600 on it.`);
    }
  }
}
