import { open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { equalBytes } from "../../core/crypto/encoding.ts";
import { randomHex } from "../../core/crypto/hash.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import type { KeyRow } from "../content/encryptor.ts";
import type { Database } from "../database/database.ts";
import type { Ledger } from "../ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import {
  appliedMigrations,
  asciiLine,
  asStored,
  BACKUP_VERSION,
  BackupSeal,
  type Header,
  quoted,
  type RecordCopy,
  sideTables,
} from "./format.ts";

const PAGE = { rows: 1000, bytes: 4 * 1024 * 1024 };
const LONGEST_COLUMN = { records: "bytes", payloads: "body", subjects: "trajectory" };
const SIDE_PAGE_ROWS = 100;
/** A transaction that ends when its work does. */
export const UNLIMITED = { timeout: 2 ** 31 - 1 };

export interface Backup {
  lines: AsyncGenerator<string>;
  /** Known once the lines have been read. */
  records: number;
}

/**
 * The tables beside the ledger come from one snapshot, and the ledger is cut just after it. Its rows never change, so
 * they are read a page at a time, in no transaction, and a running server is not held up.
 */
export function backUp(ledger: Ledger): Backup {
  const backup = { records: 0, lines: lines() };

  async function* lines(): AsyncGenerator<string> {
    const { database } = ledger;
    const { ledger: id, gateKey, revocations } = (await ledger.currentHead()).governance;
    const seal = new BackupSeal(ledger.keyring, gateKey);
    const [time, migrations] = [new Date().toISOString(), await appliedMigrations(database)];
    const header: Header = { holdfastBackup: BACKUP_VERSION, ledger: id, time, gateKey, migrations };
    yield seal.cover(asciiLine(header));
    for await (const line of sideLines(database)) yield seal.cover(line);

    const head = await ledger.currentHead();
    const { size } = head.tree;
    const tree = new CompactRange();
    for await (const row of rowsBelow<RecordCopy>(size, database, "records", "key, bytes, seal")) {
      tree.append(leafHash(row.bytes));
      yield seal.cover(asciiLine({ table: "records", row }));
    }
    if (!equalBytes(tree.root(), head.tree.root())) {
      throw new HoldfastError("corrupt", "The stored ledger was altered. Export and verify it to find where.");
    }
    for await (const row of rowsBelow(size, database, "payloads", "trajectory, key, about, body")) {
      yield seal.cover(asciiLine({ table: "payloads", row: asStored(row) }));
    }
    for await (const row of rowsBelow(size, database, "subjects", "trajectory, hash, loose, pseudonym")) {
      yield seal.cover(asciiLine({ table: "subjects", row }));
    }
    for await (const [table, row] of keysBelow(size, database))
      yield seal.cover(asciiLine({ table, row: asStored(row) }));
    const latest = (await ledger.currentHead()).governance;
    // The backup would hold some content that it erased, or lack some without saying why.
    if (latest.revocations.erased.size !== revocations.erased.size) {
      throw new HoldfastError("conflict", "An erasure was ratified during the backup. Run it again.");
    }
    // It would take both keys to restore.
    if (latest.gateKey !== gateKey) {
      throw new HoldfastError("conflict", "The gate's key was succeeded during the backup. Run it again.");
    }
    const checkpoint = ledger.checkpointOf(head);
    backup.records = size;
    yield asciiLine({ checkpoint, seal: seal.finish(checkpoint) });
  }

  return backup;
}

async function* rowsBelow<Row extends { index: number }>(
  size: number,
  database: Database,
  table: keyof typeof LONGEST_COLUMN,
  columns: string,
): AsyncGenerator<Row> {
  const length = `octet_length(${LONGEST_COLUMN[table]})`;
  const sql = `SELECT "index", ${columns} FROM (
      SELECT *, sum(${length}) OVER (ORDER BY "index") - ${length} AS bytes_before
      FROM (SELECT * FROM ${table} WHERE "index" > $1 AND "index" < $2 ORDER BY "index" LIMIT ${PAGE.rows}) AS page
    ) AS measured WHERE bytes_before < ${PAGE.bytes} ORDER BY "index"`;
  for (let after = -1; ;) {
    const rows = await database.query<Row>(sql, [after, size]);
    if (rows.length === 0) return;
    yield* rows;
    after = rows.at(-1)!.index;
  }
}

/** Keys are numbered by the first record that they serve, so these are all that the content below `size` needs. */
async function* keysBelow(size: number, database: Database): AsyncGenerator<[table: string, row: object]> {
  for (const row of await database.query<object>("SELECT * FROM wrapping_keys WHERE id < $1 ORDER BY id", [size])) {
    yield ["wrapping_keys", row];
  }
  const sql = `SELECT * FROM content_keys WHERE (owner, id) > ($1, $2) AND id < $3 ORDER BY owner, id LIMIT ${PAGE.rows}`;
  for (let after = { owner: "", id: 0 }; ;) {
    const rows = await database.query<KeyRow>(sql, [after.owner, after.id, size]);
    if (rows.length === 0) return;
    for (const row of rows) yield ["content_keys", row];
    after = rows.at(-1)!;
  }
}

/** A transaction has the embedded database to itself, so it writes to a nameless file and never waits for a reader. */
async function* sideLines(database: Database): AsyncGenerator<string> {
  const tables = await sideTables(database);
  const path = join(tmpdir(), `holdfast-backup-${randomHex(8)}`);
  const spool = await open(path, "wx+", 0o600);
  try {
    await rm(path);
    await database.prisma.$transaction(
      async (transaction) => {
        for (const table of tables) {
          const select = `SELECT to_jsonb(stored.*)::text AS row FROM ${quoted(table)} AS stored`;
          await transaction.$executeRawUnsafe(`DECLARE copying NO SCROLL CURSOR FOR ${select}`);
          for (;;) {
            const rows = await transaction.$queryRawUnsafe<{ row: string }[]>(`FETCH ${SIDE_PAGE_ROWS} FROM copying`);
            if (rows.length === 0) break;
            await spool.appendFile(rows.map(({ row }) => `${asciiLine({ table, row: JSON.parse(row) })}\n`).join(""));
          }
          await transaction.$executeRawUnsafe("CLOSE copying");
        }
      },
      { ...UNLIMITED, isolationLevel: "RepeatableRead" },
    );
    yield* spool.readLines({ start: 0, autoClose: false });
  } finally {
    await spool.close();
  }
}
