import { decrypt } from "../../lib/ledger/content/cipher.ts";
import { allContent } from "../support/content.ts";

/** The tables of release 0.1.0 that no rebuild could make again. */
const TABLES = [
  ...["records", "tree_nodes", "waiting_traces", "waiting_spans", "span_outlines"],
  ...["sign_in_accounts", "sign_in_sessions", "sign_in_attempts", "witnesses", "webhook_cursors", "webhook_deliveries"],
];

const asJson = (_, value) => (value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value);

/** Every row of them, decrypted, as JSON would hold it. */
export async function readTables(ledger) {
  const { database, vault } = ledger;
  const tables = {};
  for (const name of TABLES) tables[name] = await database.query(`SELECT * FROM ${name} ORDER BY 1, 2`);
  tables.payloads = (await allContent(ledger)).map(({ index, trajectory, about, body }) => ({
    index,
    body,
    trajectory: trajectory ?? (about?.length === 1 ? about[0] : null),
  }));
  for (const span of [...tables.waiting_spans, ...tables.span_outlines]) {
    const key = (await vault.spanKeys([span.trajectory])).get(span.trajectory);
    span.body = decrypt(key, `span ${span.id} ${span.trajectory}`, span.body).toString();
  }
  return JSON.parse(JSON.stringify(tables, asJson));
}
