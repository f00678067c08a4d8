// The mark of a move is inside the embedded database, so it also binds a server that is already running on it.
import { HoldfastError } from "../../core/records/errors.ts";
import type { Database } from "./database.ts";

/** The SQLSTATE with which a frozen database refuses a write. */
export const MOVED = "HF001";
export const MOVED_ADVICE = "This ledger has moved to PostgreSQL. Set DATABASE_URL.";

export async function moveOf(database: Database): Promise<{ target: string; isFinished: boolean } | undefined> {
  if (database.kind === "postgres") return undefined;
  if ((await database.query("SELECT WHERE to_regclass('holdfast_moved') IS NOT NULL")).length === 0) return undefined;
  const sql = `SELECT target, is_finished AS "isFinished" FROM holdfast_moved`;
  return (await database.query<{ target: string; isFinished: boolean }>(sql))[0];
}

export async function assertNotMoved(database: Database): Promise<void> {
  const move = await moveOf(database);
  if (!move) return;
  const unfinished = "This ledger's move to PostgreSQL has not finished. Run holdfast move again.";
  throw new HoldfastError("conflict", move.isFinished ? MOVED_ADVICE : unfinished);
}

/** `target` is a hash in hex, and the tables' names come from our own migrations. */
export async function freeze(
  database: Database,
  { target, tables }: { target: string; tables: string[] },
): Promise<void> {
  const triggers = tables.map(
    (table) => `CREATE TRIGGER moved BEFORE INSERT OR UPDATE OR DELETE ON "${table}"
      FOR EACH ROW EXECUTE FUNCTION refuse_moved();`,
  );
  await database.query(`DO $freeze$ BEGIN
    CREATE TABLE holdfast_moved AS SELECT '${target}'::text AS target, false AS is_finished;
    CREATE FUNCTION refuse_moved() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN RAISE EXCEPTION '${MOVED_ADVICE}' USING ERRCODE = '${MOVED}'; END $$;
    ${triggers.join("\n")}
  END $freeze$`);
}

/** Only for a move that certainly wrote nothing. */
export async function thaw(database: Database): Promise<void> {
  await database.query("DO $$ BEGIN DROP TABLE holdfast_moved; DROP FUNCTION refuse_moved CASCADE; END $$");
}

/** Erasures no longer reach this copy, so it gives up the keys to its content. */
export async function finishMove(database: Database): Promise<void> {
  await database.query("WITH destroyed AS (DELETE FROM wrapping_keys) UPDATE holdfast_moved SET is_finished = true");
}
