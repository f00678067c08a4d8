import { open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { equalBytes } from "../../core/crypto/encoding.ts";
import { randomHex } from "../../core/crypto/hash.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import { type KeyRow, SPANS_KEY } from "../content/encryptor.ts";
import type { Database } from "../database/database.ts";
import type { Head } from "../read/head.ts";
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
const DESTROYED_SQL = "SELECT * FROM destroyed_texts WHERE erasure >= $1 AND erasure < $2";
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
    const first = await ledger.currentHead();
    const { ledger: id, gateKey, revocations } = first.governance;
    const seal = new BackupSeal(ledger.keyring, gateKey);
    const [time, migrations] = [new Date().toISOString(), await appliedMigrations(database)];
    const header: Header = {
      holdfastBackup: BACKUP_VERSION,
      ledger: id,
      time,
      gateKey,
      migrations,
      began: first.tree.size,
    };
    yield seal.cover(asciiLine(header));
    for await (const line of sideLines(database)) yield seal.cover(line);

    const tree = new CompactRange();
    let head: Head;
    let stretch: Stretch;
    // Retention does not wait for a backup. If it took content that was still to be copied, its records must come too.
    do {
      head = await ledger.currentHead();
      stretch = { from: tree.size, to: head.tree.size };
      // Before the records, so that a backup which is cut short still tells what its erasures took.
      for (const row of await database.query(DESTROYED_SQL, [stretch.from, stretch.to]))
        yield seal.cover(asciiLine({ table: "destroyed_texts", row }));
      for await (const row of rowsIn<RecordCopy>(stretch, database, "records", "key, bytes, seal")) {
        tree.append(leafHash(row.bytes));
        yield seal.cover(asciiLine({ table: "records", row }));
      }
      if (!equalBytes(tree.root(), head.tree.root())) {
        throw new HoldfastError("corrupt", "The stored ledger was altered. Export and verify it to find where.");
      }
      for await (const [table, row] of contentIn(stretch, database))
        yield seal.cover(asciiLine({ table, row: asStored(row) }));
    } while (await hasLostContentSince(stretch, database));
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
    backup.records = tree.size;
    yield asciiLine({ checkpoint, seal: seal.finish(checkpoint) });
  }

  return backup;
}

/** The records from `from` up to but not including `to`. */
interface Stretch {
  from: number;
  to: number;
}

/** Has a later record taken a trajectory that has a record in the stretch, or one of the stretch's texts? */
async function hasLostContentSince({ from, to }: Stretch, database: Database): Promise<boolean> {
  const sql = `SELECT FROM records AS expiry WHERE kind = 'expiry' AND "index" >= $2
    AND (SELECT true FROM records WHERE chain = expiry.chain AND "index" >= $1 AND "index" < $2 LIMIT 1)
    UNION ALL SELECT FROM destroyed_texts AS text JOIN records ON records."index" = erasure
    WHERE erasure >= $2 AND text."index" >= $1 AND text."index" < $2 LIMIT 1`;
  return (await database.query(sql, [from, to])).length > 0;
}

async function* rowsIn<Row extends { index: number }>(
  { from, to }: Stretch,
  database: Database,
  table: keyof typeof LONGEST_COLUMN,
  columns: string,
): AsyncGenerator<Row> {
  const length = `octet_length(${LONGEST_COLUMN[table]})`;
  const sql = `SELECT "index", ${columns} FROM (
      SELECT *, sum(${length}) OVER (ORDER BY "index") - ${length} AS bytes_before
      FROM (SELECT * FROM ${table} WHERE "index" > $1 AND "index" < $2 ORDER BY "index" LIMIT ${PAGE.rows}) AS page
    ) AS measured WHERE bytes_before < ${PAGE.bytes} ORDER BY "index"`;
  for (let after = from - 1; ;) {
    const rows = await database.query<Row>(sql, [after, to]);
    if (rows.length === 0) return;
    yield* rows;
    after = rows.at(-1)!.index;
  }
}

/** A key is numbered by the first record that it serves, and a key of spans comes before them all. */
async function* contentIn(stretch: Stretch, database: Database): AsyncGenerator<[table: string, row: object]> {
  for await (const row of rowsIn(stretch, database, "payloads", "trajectory, key, about, body"))
    yield ["payloads", row];
  for await (const row of rowsIn(stretch, database, "subjects", "trajectory, hash, loose, pseudonym"))
    yield ["subjects", row];
  const ids = [stretch.from === 0 ? SPANS_KEY : stretch.from, stretch.to];
  for (const row of await database.query<object>("SELECT * FROM wrapping_keys WHERE id >= $1 AND id < $2", ids)) {
    yield ["wrapping_keys", row];
  }
  const sql = `SELECT * FROM content_keys WHERE id >= $1 AND id < $2 AND (owner, id) > ($3, $4)
    ORDER BY owner, id LIMIT ${PAGE.rows}`;
  for (let after = { owner: "", id: 0 }; ;) {
    const rows = await database.query<KeyRow>(sql, [...ids, after.owner, after.id]);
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
