import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe } from "vitest";
import type { DatabaseLocation } from "../../lib/ledger/database/open.ts";
import { createDataDir } from "./embedded.ts";
import { postgresPrograms, startPostgres, type ThrowawayPostgres } from "./postgres.ts";

/** Gives a new, empty place for a ledger. It is removed after the suite; close what you opened on it. */
type Fresh = () => Promise<DatabaseLocation>;

/** Runs the suite twice. To run one half: `vitest run FILE -t embedded`, or `-t PostgreSQL`. */
export function describeOnEachDatabase(name: string, suite: (fresh: Fresh, kind: "embedded" | "postgres") => void) {
  describeOnEmbedded(name, (fresh) => suite(fresh, "embedded"));
  describeOnPostgres(name, (fresh) => suite(fresh, "postgres"));
}

export function describeOnEmbedded(name: string, suite: (fresh: Fresh) => void) {
  describe(`${name} (embedded)`, () => {
    const removeLater = folderRemover();
    suite(async () => ({ dataDir: removeLater(await createDataDir()) }));
  });
}

/** `server()` gives the suite's own PostgreSQL, to stop and restart. */
export function describeOnPostgres(
  name: string,
  suite: (fresh: Fresh, server: () => Promise<ThrowawayPostgres>) => void,
) {
  if (!postgresPrograms() && !process.env.CI) {
    console.warn(`Skipping "${name}" on PostgreSQL: it is not installed.`);
    return describe(`${name} (PostgreSQL)`, (test) => test.skip("needs PostgreSQL's server programs"));
  }
  describe(`${name} (PostgreSQL)`, () => {
    const removeLater = folderRemover();
    let started: Promise<ThrowawayPostgres> | undefined;
    const server = () => (started ??= startPostgres());
    afterAll(async () => (await started)?.destroy());
    suite(async () => {
      const databaseUrl = await (await server()).createDatabase();
      return { dataDir: removeLater(mkdtempSync(join(tmpdir(), "holdfast-data-"))), databaseUrl };
    }, server);
  });
}

function folderRemover() {
  const folders: string[] = [];
  afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
  return (folder: string) => (folders.push(folder), folder);
}
