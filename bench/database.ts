// How to pass 1,000 rows of 1 KB in one durable statement, on both databases.
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { type DatabaseLocation, openDatabase } from "../lib/ledger/database/open.ts";
import { createDataDir } from "../tests/support/embedded.ts";
import { postgresPrograms, startPostgres } from "../tests/support/postgres.ts";
import { reportRatio, sideBySide } from "./support/ratio.ts";

const ROWS = 1000;
const INTO = "INSERT INTO records (index, bytes, leaf, chain, kind, time) SELECT *, 'chain', 'step', 0 FROM";
// Full of quotes, as a record is.
const bytes = Array.from({ length: ROWS }, () =>
  JSON.stringify(Array.from({ length: 53 }, () => randomBytes(8).toString("hex"))),
);
const leaves = bytes.map(() => randomBytes(32));

async function measure(location: DatabaseLocation): Promise<void> {
  const database = await openDatabase(location);
  let next = 0;
  const columns = (): unknown[] => [bytes.map(() => next++), bytes, leaves];
  const json = (): string =>
    JSON.stringify(bytes.map((text, row) => ({ index: next++, text, leaf: `\\x${leaves[row]?.toString("hex")}` })));
  const time = await sideBySide(
    {
      binary: () => database.commit(`${INTO} unnest($1::bigint[], $2::text[], $3::bytea[])`, columns()),
      text: () => database.commit(`${INTO} unnest($1::bigint[], CAST($2 AS text[]), CAST($3 AS bytea[]))`, columns()),
      json: () => database.commit(`${INTO} json_to_recordset($1) AS (index bigint, text text, leaf bytea)`, [json()]),
    },
    15,
  );
  const rate = (milliseconds: number): number => (ROWS * 1000) / milliseconds;
  for (const other of ["text", "json"] as const) {
    const rates = { ours: rate(time.binary), baseline: rate(time[other]), unit: "rows/s" };
    reportRatio(`${database.kind}, binary arrays against ${other}`, rates);
  }
  await database.close();
}

const dataDir = await createDataDir();
const server = postgresPrograms() ? await startPostgres() : undefined;
try {
  await measure({ dataDir });
  if (server) await measure({ dataDir, databaseUrl: await server.createDatabase() });
  else console.log("PostgreSQL is not installed, so it was not measured.");
} finally {
  await server?.destroy();
  rmSync(dataDir, { recursive: true });
}
