// A backup is JSON Lines: a header, a line for each row, and an ending whose seal covers every line before it.
import { createHash } from "node:crypto";
import { z } from "zod";
import { toHex } from "../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import type { Keyring } from "../keys/keyring.ts";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../database/database.ts";
import { packageRoot } from "../package-root.ts";
import { PROJECTION_TABLES } from "../projections/tables.ts";

export const BACKUP_VERSION = 1;

export const headerSchema = z.object({
  holdfastBackup: z.literal(BACKUP_VERSION),
  ledger: z.string(),
  time: z.string(),
  /** The public half of the key that seals it. */
  gateKey: z.string(),
  migrations: z.array(z.string()),
  /** The size of the ledger when it began. It may hold some of the content that retention took from then on. */
  began: z.int().optional(),
});
export type Header = z.infer<typeof headerSchema>;

export const endingSchema = z.object({ checkpoint: z.string(), seal: z.string() });

/** Of a record, only what does not follow from its bytes. */
export interface RecordCopy {
  index: number;
  key: string | null;
  bytes: string;
  seal: string | null;
}

/** Accounts are not in the tree, so only this shows that nobody has put their own password into a backup. */
export class BackupSeal {
  readonly #secret: Uint8Array;
  readonly #hash = createHash("sha256");

  constructor(keyring: Keyring, gateKey: string) {
    this.#secret = keyring.secret(gateKey, "backup");
  }

  cover(line: string): string {
    this.#hash.update(line).update("\n");
    return line;
  }

  finish(checkpoint: string): string {
    return toHex(hmacSha256(this.#secret, this.#hash.update(checkpoint).digest()));
  }
}

/** In ASCII, so that no tool can change it by guessing at its encoding. */
export function asciiLine(value: object): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escape);
}

/** A row with its bytes as PostgreSQL writes them in JSON. */
export function asStored(row: object): object {
  const stored = (value: unknown): unknown =>
    value instanceof Uint8Array ? `\\x${Buffer.from(value).toString("hex")}` : value;
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, stored(value)]));
}

/** These are copied up to the ledger's cut. */
export const LEDGER_TABLES = ["records", "payloads", "content_keys", "wrapping_keys", "subjects", "destroyed_texts"];

/** The rest follow from the records, or describe the database itself. */
const NOT_BESIDE = [
  ...LEDGER_TABLES,
  "tree_nodes",
  "holdfast_migrations",
  "holdfast_moved",
  "unscrubbed",
  ...PROJECTION_TABLES,
];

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
  return rows.map(({ name }) => name).filter((name) => ours.has(name) && !NOT_BESIDE.includes(name));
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
