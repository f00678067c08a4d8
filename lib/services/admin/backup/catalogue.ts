import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../../ledger/database/database.ts";
import { packageRoot } from "../../../ledger/package-root.ts";
import { PROJECTION_TABLES } from "../../../ledger/projections/tables.ts";

/** These follow from the records, or describe the database itself. */
const NOT_COPIED = ["records", "payloads", "tree_nodes", "holdfast_migrations", "holdfast_moved", ...PROJECTION_TABLES];

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The tables beside the ledger, such as accounts. They are read from the catalogue, so a new one is never left out. */
export async function sideTables(database: Database): Promise<string[]> {
  const rows = await database.query<{ name: string }>(
    `SELECT relname::text AS name FROM pg_class
     WHERE relkind = 'r' AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'records'::regclass)
     ORDER BY 1`,
  );
  // The schema may also hold the tables of another program, or of an extension.
  const ours = createdByMigrations();
  return rows.map(({ name }) => name).filter((name) => ours.has(name) && !NOT_COPIED.includes(name));
}

export async function appliedMigrations(database: Database): Promise<string[]> {
  const rows = await database.query<{ name: string }>("SELECT name FROM holdfast_migrations ORDER BY name");
  return rows.map(({ name }) => name);
}

function createdByMigrations(): Set<string> {
  const folder = join(packageRoot(), "prisma", "migrations");
  const names = readdirSync(folder).filter((name) => /^\d{4}_/.test(name));
  const sql = names.map((name) => readFileSync(join(folder, name, "migration.sql"), "utf8")).join("\n");
  return new Set([...sql.matchAll(/(?:TABLE(?: IF NOT EXISTS)?|RENAME TO)\s+"?(\w+)/gi)].map(([, name]) => name!));
}
