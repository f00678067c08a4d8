// Benchmarks and browser tests use this too, so it is typed and does not import vitest.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { packageRoot } from "../../lib/ledger/package-root.ts";

/** A new data folder with an empty, migrated database and no ledger. The caller removes it. */
export async function createDataDir(): Promise<string> {
  const dataDir = mkdtempSync(join(tmpdir(), "holdfast-data-"));
  cpSync(join(await template(), "database"), join(dataDir, "database"), { recursive: true });
  return dataDir;
}

/** Creating a database takes seconds and copying one does not, so one is kept for each state of the migrations. */
async function template(): Promise<string> {
  const migrations = join(packageRoot(), "prisma/migrations");
  const hash = createHash("sha256").update(readFileSync(join(packageRoot(), "package-lock.json")));
  for (const name of readdirSync(migrations).sort()) {
    hash.update(name).update(readFileSync(join(migrations, name, "migration.sql")));
  }
  const cache = join(packageRoot(), ".holdfast-cache");
  const folder = join(cache, `database-${hash.digest("hex").slice(0, 16)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(join(cache, "draft-"));
  try {
    await (await openDatabase({ dataDir: draft })).close();
    renameSync(draft, folder);
  } catch (error) {
    // Another test file may have finished the same template first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
