import { type Checkpoint, parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import { equalBytes, toHex } from "../../core/crypto/encoding.ts";
import { destruction } from "../content/statements.ts";
import type { Database } from "../database/database.ts";
import type { Keyring } from "../keys/keyring.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { UNLIMITED } from "./back-up.ts";
import {
  appliedMigrations,
  BackupSeal,
  endingSchema,
  LEDGER_TABLES,
  quoted,
  type RecordCopy,
  sideTables,
} from "./format.ts";
import { fromLaterRelease, type OpenBackup } from "./read-backup.ts";
import { ReleasedRows } from "./released-rows.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import { LOWEST_STORED_LEVEL, unseal } from "../read/store.ts";
import { parseObject } from "../read/parse.ts";
import { CUTTING_MIGRATION } from "../tables/texts.ts";
import type { WithheldRows } from "./withheld-rows.ts";

/** A checkpoint of this ledger from somewhere other than the backup. */
export interface KnownCheckpoint extends Checkpoint {
  source: string;
}

export interface Restoring {
  database: Database;
  keyring: Keyring;
  known?: KnownCheckpoint[];
  /** What later erasures took. Open the ledger afterwards from a folder that lists them, which records them again. */
  withheld?: WithheldRows;
  /** From this call on, the restore may have happened even if it fails. */
  beforeCommit?: () => unknown;
}

export const ALREADY_FOUNDED = "This database already holds a ledger, and nothing is ever written over one.";

function damaged(how: string): HoldfastError {
  return new HoldfastError("invalid", `The backup is damaged: ${how}. Nothing was restored.`);
}

/** One transaction, which commits only once the seal and the tree have been checked. Gives the number of records. */
export async function restore(backup: OpenBackup, { database, beforeCommit, ...checks }: Restoring): Promise<number> {
  const [tables, migrations] = [await sideTables(database), await appliedMigrations(database)];
  if (!backup.header.migrations.every((name) => migrations.includes(name))) throw fromLaterRelease();
  return database.prisma.$transaction(async (transaction) => {
    await transaction.$executeRawUnsafe("SET LOCAL synchronous_commit = on");
    await transaction.$executeRawUnsafe("LOCK TABLE records IN EXCLUSIVE MODE");
    if (await transaction.ledgerRecord.findFirst({ select: { index: true } })) {
      throw new HoldfastError("conflict", ALREADY_FOUNDED);
    }
    // A server that waited here for a ledger may have left rows, such as a founding that was begun.
    for (const table of tables) await transaction.$executeRawUnsafe(`DELETE FROM ${quoted(table)}`);
    const loader = new Loader((sql, json) => transaction.$executeRawUnsafe(sql, json).catch(explain));
    const released = ReleasedRows.of(backup.header, checks.keyring, loader, <Row>(sql: string, params: unknown[]) =>
      transaction.$queryRawUnsafe<Row[]>(sql, ...params).catch(explain),
    );
    await load(backup, { loader, released, tables: new Set([...LEDGER_TABLES, ...tables]), ...checks });
    const { size } = loader.tree;
    if (!backup.header.migrations.includes(CUTTING_MIGRATION)) {
      await transaction.uncutTexts.create({ data: { below: size } });
    }
    const meanwhile = { gte: backup.header.began ?? size };
    const expired = await transaction.ledgerRecord.findMany({
      where: { kind: "expiry", index: meanwhile },
      select: { chain: true },
    });
    const destroyed = await transaction.destroyedText.findMany({ where: { erasure: meanwhile } });
    const leftovers = destruction(
      expired.map(({ chain }) => chain),
      destroyed.map(({ index }) => Number(index)),
    );
    await transaction.$executeRawUnsafe(leftovers.sql, ...leftovers.params);
    const { unscreened = [], quoting = [] } = checks.withheld ?? {};
    await transaction.uncutTexts.updateMany({ data: { unscreened: { push: unscreened } } });
    const data = [...quoting].map((index) => ({ index, erasure: size }));
    await transaction.destroyedText.createMany({ data, skipDuplicates: true });
    await beforeCommit?.();
    return loader.tree.size;
  }, UNLIMITED);
}

async function load(
  { header, firstLine, rest }: OpenBackup,
  {
    loader,
    released,
    tables,
    keyring,
    known = [],
    withheld,
  }: { loader: Loader; released?: ReleasedRows; tables: Set<string> } & Omit<Restoring, "database">,
): Promise<void> {
  const seal = new BackupSeal(keyring, header.gateKey);
  seal.cover(firstLine);
  let ending: { checkpoint: string; seal: string } | undefined;
  let number = 1;
  let other: KnownCheckpoint | undefined;
  for await (const line of rest) {
    number += 1;
    if (ending) throw damaged(`line ${number} comes after its end`);
    const value = parseObject(line);
    const { table, row } = value ?? {};
    if (typeof table !== "string" || !tables.has(table) || typeof row !== "object" || row === null) {
      ending = endingSchema.safeParse(value).data;
      if (!ending) throw damaged(`line ${number} cannot be read`);
      continue;
    }
    seal.cover(line);
    if (withheld?.has(table, row)) continue;
    try {
      (released ?? loader).add(table, row);
    } catch {
      throw damaged(`line ${number} is not record ${loader.tree.size}`);
    }
    if (table === "records") {
      other ??= known.find(({ size, root }) => size === loader.tree.size && !equalBytes(root, loader.tree.root()));
    }
    if (released?.isFull) await released.flush();
    if (loader.isFull) await loader.flush();
  }
  if (!ending) throw damaged("it was cut short");
  if (ending.seal !== seal.finish(ending.checkpoint)) throw damaged("it has been changed since it was made");
  if (!equalBytes(parseCheckpoint(ending.checkpoint).root, loader.tree.root())) {
    throw damaged("its records do not lead to its checkpoint");
  }
  if (other) {
    const message = `The backup and ${other.source} show different histories at size ${other.size}. Nothing was restored.`;
    throw new HoldfastError("conflict", message);
  }
  await released?.flush();
  await loader.flush();
}

/** The database's own message may quote a row. */
function explain(error: unknown): never {
  if (isHoldfastError(error)) throw error;
  const code = /Code: `(\w{5})`/.exec((error as Error).message)?.[1];
  if (code && /^(?:22|23|42)/.test(code)) throw damaged(`its rows do not fit the tables (${code})`);
  throw new HoldfastError("unavailable", `The database failed (${code ?? "no code"}). Nothing was restored.`);
}

/** Small, because Prisma keeps its last hundred statements in memory, parameters and all. */
const PAGE_LENGTH = 256 * 1024;

/** Inserts a backup's rows a page at a time, and makes the tree again from its records. */
class Loader {
  readonly tree = new CompactRange();
  readonly #execute: (sql: string, json: string) => Promise<unknown>;
  readonly #pending = new Map<string, { columns: string[]; rows: string[] }>();
  #length = 0;

  constructor(execute: (sql: string, json: string) => Promise<unknown>) {
    this.#execute = execute;
  }

  get isFull(): boolean {
    return this.#length >= PAGE_LENGTH;
  }

  add(table: string, row: object): void {
    if (table !== "records") return this.#queue(table, row);
    const { index, key, bytes, seal } = row as RecordCopy;
    const { chain, kind, time } = unseal({ index: this.tree.size, bytes }).record;
    const leaf = leafHash(bytes);
    this.#queue(table, { index, chain, kind, time: Date.parse(time), key, bytes, leaf: `\\x${toHex(leaf)}`, seal });
    this.tree.append(leaf, (id, hash) => {
      if (id.level >= LOWEST_STORED_LEVEL) this.#queue("tree_nodes", { ...id, hash: `\\x${toHex(hash)}` });
    });
  }

  async flush(): Promise<void> {
    for (const [table, { columns, rows }] of this.#pending) {
      // Naming the columns gives any that a later release has added its default.
      const [name, list] = [quoted(table), columns.map(quoted).join(", ")];
      const sql = `INSERT INTO ${name} (${list}) SELECT ${list} FROM json_populate_recordset(NULL::${name}, $1::text::json)`;
      await this.#execute(sql, `[${rows.join(",")}]`);
    }
    this.#pending.clear();
    this.#length = 0;
  }

  #queue(table: string, row: object): void {
    const text = JSON.stringify(row);
    if (!this.#pending.has(table)) this.#pending.set(table, { columns: Object.keys(row), rows: [] });
    this.#pending.get(table)!.rows.push(text);
    this.#length += text.length;
  }
}
