/** The tables of release 0.1.0 that no rebuild could make again. */
const TABLES = [
  ...["records", "payloads", "tree_nodes", "waiting_traces", "waiting_spans", "span_outlines"],
  ...["sign_in_accounts", "sign_in_sessions", "sign_in_attempts", "witnesses", "webhook_cursors", "webhook_deliveries"],
];

const asJson = (_, value) => (value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value);

/** Every row of them, as JSON would hold it. */
export async function readTables(database) {
  const tables = {};
  for (const name of TABLES) tables[name] = await database.query(`SELECT * FROM ${name} ORDER BY 1, 2`);
  return JSON.parse(JSON.stringify(tables, asJson));
}
