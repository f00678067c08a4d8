import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Database } from "../database/database.ts";
import type { Keyring } from "../keys/keyring.ts";
import { encryptSpan, SPAN_TABLES, type SpanTable } from "../tables/spans.ts";
import { Encryptor } from "./encryptor.ts";
import { fileReleased, type ReleasedPayload, type ReleasedSpan } from "./released-content.ts";
import { type Query, statementOf, storingContent } from "./statements.ts";
import { Vault } from "./vault.ts";
import { newWrapping } from "./wrapping-keys.ts";

const PAGE = { rows: 1000, bytes: 4 * 1024 * 1024 };
/** Another process stored the same rows first: a unique violation, or a deadlock. */
const OUTRUN = ["23505", "40P01"];
const NO_SUCH_TABLE = "42P01";
const SCRUB_LIMIT_MS = 30_000;

/**
 * Encrypts the tables that migration 0040 set aside, and then drops them. Each page is one statement, so after a kill
 * it goes on where it stopped. Several processes may run it at once, and none uses the ledger until it is done.
 */
export async function encryptReleased(database: Database, keyring: Keyring, governance: Governance): Promise<void> {
  if (!(await hasPlainTables(database))) return;
  const vault = new Vault(database, keyring);
  try {
    const [first] = newWrapping(keyring, governance.gateKey, 0).rows;
    await database.query("INSERT INTO wrapping_keys VALUES (0, $1, $1, $2) ON CONFLICT DO NOTHING", [
      governance.gateKey,
      first!.wrapped,
    ]);
    await encryptPayloads(vault, governance);
    for (const table of SPAN_TABLES) await encryptSpans(vault, table, governance);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    const isFinishedByAnother = error.code === NO_SUCH_TABLE && !(await hasPlainTables(database));
    if (!isFinishedByAnother) {
      const advice = "Nothing is lost, and the next start goes on from here.";
      throw new HoldfastError("unavailable", `The stored content could not be encrypted: ${error.message}. ${advice}`);
    }
  }
  // The planner's statistics hold samples of the dropped tables.
  await database.query(`DO $$ BEGIN
    SET LOCAL synchronous_commit = on;
    DROP TABLE IF EXISTS plain_payloads, plain_waiting_spans, plain_span_outlines;
    INSERT INTO unscrubbed VALUES ('pg_statistic') ON CONFLICT DO NOTHING;
  END $$`);
  await (database.kind === "postgres" ? scrubAsOwner : awaitScrub)(database);
}

export async function hasPlainTables(database: Database): Promise<boolean> {
  return (await database.query("SELECT WHERE to_regclass('plain_payloads') IS NOT NULL")).length > 0;
}

/** The rows of a table that follow, up to a page's length. */
function pageSql(table: string, order: string, after: string): string {
  return `SELECT * FROM (
      SELECT *, sum(octet_length(body)) OVER (ORDER BY ${order}) - octet_length(body) AS before
      FROM (SELECT * FROM ${table} WHERE (${order}) > (${after}) ORDER BY ${order} LIMIT ${PAGE.rows}) AS page
    ) AS measured WHERE before < ${PAGE.bytes} ORDER BY ${order}`;
}

// It fails once the tables are dropped, so a slow process cannot put back what has been erased since.
const WHILE_UNFINISHED = "SELECT FROM plain_payloads LIMIT 0";

async function encryptPayloads({ database, wrappers }: Vault, { gateKey, revocations }: Governance): Promise<void> {
  const [wrapper, encryptor] = [await wrappers.latest(gateKey), new Encryptor()];
  const query: Query = (sql, params) => database.query(sql, params);
  const next = pageSql("plain_payloads", '"index"', 'greatest($1::bigint, (SELECT max("index") FROM payloads))');
  for (let after = -1; ;) {
    const page = await query<ReleasedPayload>(next, [after]);
    if (page.length === 0) return;
    const encrypted = encryptor.encrypt(await fileReleased(query, page, (id) => revocations.erased.has(id)), wrapper);
    const { sql, params } = statementOf((add) => storingContent(encrypted, add), WHILE_UNFINISHED);
    try {
      await query(sql, params);
    } catch (error) {
      if (OUTRUN.includes((error as { code?: string }).code ?? "")) continue;
      throw error;
    }
    encrypted.onStored();
    after = page.at(-1)!.index;
  }
}

async function encryptSpans(vault: Vault, table: SpanTable, { gateKey, revocations }: Governance): Promise<void> {
  const columns = table === "waiting_spans" ? "parent, sent.body" : "sent.body, judged";
  const next = pageSql(`plain_${table}`, "trajectory, id", "$1, $2");
  for (let after = ["", ""]; ;) {
    const page = await vault.database.query<ReleasedSpan>(next, after);
    if (page.length === 0) return;
    const spans = page.filter(({ trajectory }) => !revocations.erased.has(trajectory));
    const trajectories = spans.map(({ trajectory }) => trajectory);
    const keys = await vault.makeSpanKeys(trajectories, gateKey);
    await vault.database.query(
      `INSERT INTO ${table} SELECT trajectory, id, ${columns}
       FROM unnest($1::text[], $2::text[], $3::bytea[]) AS sent(trajectory, id, body)
       JOIN plain_${table} USING (trajectory, id) ORDER BY 1, 2 ON CONFLICT DO NOTHING`,
      [trajectories, spans.map(({ id }) => id), spans.map((span) => encryptSpan(keys.get(span.trajectory)!, span))],
    );
    after = [page.at(-1)!.trajectory, page.at(-1)!.id];
  }
}

/** The embedded database does it by itself. If it cannot yet, as on a full disk, it goes on trying. */
async function awaitScrub(database: Database): Promise<void> {
  const limit = performance.now() + SCRUB_LIMIT_MS;
  while (performance.now() < limit && (await database.query("SELECT FROM unscrubbed")).length > 0) await sleep(50);
}

/** Each takes a right that the tables' owner may lack. The log is the operator's in any case. */
async function scrubAsOwner(database: Database): Promise<void> {
  for (const sql of ["VACUUM (FULL, SKIP_LOCKED) pg_statistic", "CHECKPOINT"]) {
    await database.query(sql).catch(() => undefined);
  }
}
