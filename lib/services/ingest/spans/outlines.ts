import { type AgentSpan, outlineOf } from "../../../importers/otlp/agent-span.ts";
import type { Database } from "../../../ledger/database/database.ts";

export async function loadOutlines(database: Database, trajectory: string): Promise<AgentSpan[]> {
  const sql = "SELECT body FROM span_outlines WHERE trajectory = $1";
  return (await database.query<{ body: string }>(sql, [trajectory])).map(({ body }) => JSON.parse(body) as AgentSpan);
}

export async function saveOutlines(database: Database, trajectory: string, spans: AgentSpan[]): Promise<void> {
  await database.query(
    `INSERT INTO span_outlines SELECT $1, id, body, now() FROM unnest($2::text[], $3::text[]) AS judged (id, body)
     ORDER BY id ON CONFLICT DO NOTHING`,
    [trajectory, spans.map(({ id }) => id), spans.map((span) => JSON.stringify(outlineOf(span)))],
  );
}

/** Without its outline a repeated span still adds nothing, since its steps' ids are on the ledger. */
export async function expireOutlines(database: Database): Promise<void> {
  await database.query("DELETE FROM span_outlines WHERE judged < now() - interval '1 day'");
}
