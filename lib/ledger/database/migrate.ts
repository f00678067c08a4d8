import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { HoldfastError } from "../../core/records/errors.ts";
import { packageRoot } from "../package-root.ts";
import type { Connections } from "./connections.ts";

const DISK_FULL = "53100";
/** "hold" in ASCII, and which of our advisory locks. */
const MIGRATION_LOCK = "1752132708, 2";

/** Applies what is missing from prisma/migrations, in one transaction: a crash leaves all of it or none. */
export function migrate(connections: Connections): Promise<void> {
  const folder = join(packageRoot(), "prisma", "migrations");
  const known = readdirSync(folder)
    .filter((name) => /^\d{4}_/.test(name))
    .sort();
  return connections.use(async (client) => {
    await checkServer(client);
    // A database that is up to date needs neither the lock nor the right to create tables.
    if ((await pending(client, known)).length === 0) return;
    try {
      await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
      await client.query(`CREATE TABLE IF NOT EXISTS holdfast_migrations
        (name text COLLATE "C" PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`);
      for (const name of await pending(client, known)) {
        await client.query(readFileSync(join(folder, name, "migration.sql"), "utf8"));
        await client.query("INSERT INTO holdfast_migrations (name) VALUES ($1)", [name]);
      }
      await client.query("COMMIT");
    } catch (error) {
      if (!(error instanceof pg.DatabaseError) || error.code?.startsWith("57P")) throw error;
      // The pool closes the connection, which rolls the transaction back.
      const cause = error.code === DISK_FULL ? "no space left on device" : error.message;
      throw new HoldfastError("unavailable", `The database's tables could not be set up: ${cause}.`);
    }
  });
}

async function checkServer(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ version: number; encoding: string }>(
    "SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding",
  );
  for (const { version, encoding } of rows) {
    if (version < 140_000) throw new HoldfastError("invalid", "Holdfast needs PostgreSQL 14 or later.");
    if (encoding !== "UTF8") {
      throw new HoldfastError("invalid", `The database's encoding is ${encoding}, and Holdfast needs UTF8.`);
    }
  }
}

async function pending(client: pg.ClientBase, known: string[]): Promise<string[]> {
  const table = await client.query("SELECT WHERE to_regclass('holdfast_migrations') IS NOT NULL");
  if (table.rowCount === 0) return known;
  const { rows } = await client.query<{ name: string }>("SELECT name FROM holdfast_migrations ORDER BY name");
  const applied = rows.map((row) => row.name);
  const unknown = applied.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    const message = `A newer release of Holdfast has changed this database (${unknown.join(", ")}). Upgrade to open it.`;
    throw new HoldfastError("conflict", message);
  }
  return known.filter((name) => !applied.includes(name));
}
