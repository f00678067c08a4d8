// The browser tests use this too, so it does not import vitest.

/** As the tables' owner can. */
export async function behindTriggers(database, sql, params = []) {
  const turn = (state) =>
    database.query(`DO $$ BEGIN
      ALTER TABLE records ${state} TRIGGER USER; ALTER TABLE tree_nodes ${state} TRIGGER USER; END $$`);
  await turn("DISABLE");
  await database.query(sql, params).finally(() => turn("ENABLE"));
}

const TABLES = ["records", "payloads", "content_keys", "wrapping_keys", "tree_nodes"];
let copies = 0;

/** Copies the ledger's tables. The function that it gives puts that copy back, whatever has happened since. */
export async function copyOf(database, others = []) {
  const tables = [...TABLES, ...others];
  const copy = `copy_${++copies}`;
  for (const table of tables) await database.query(`CREATE TABLE ${copy}_${table} AS SELECT * FROM ${table}`);
  const swaps = tables.map((table) => `DELETE FROM ${table}; INSERT INTO ${table} SELECT * FROM ${copy}_${table};`);
  return () => behindTriggers(database, `DO $$ BEGIN ${swaps.join(" ")} END $$`);
}
