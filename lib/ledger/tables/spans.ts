import { type AgentSpan, outlineOf } from "../../importers/otlp/agent-span.ts";
import { toId } from "../../importers/otlp/ids.ts";
import type { Database } from "../database/database.ts";

/** A trace that this process has leased. */
export interface Claim {
  trajectory: string;
  caller: string;
  arrivals: number;
  /** No span has come for long enough that missing parents are given up on. */
  quiet: boolean;
}

export interface ClaimRequest {
  /** How long a span waits for its parent after the trace's last new span, in milliseconds. */
  patience: number;
  /** Only these. Without it, any trace that is due. */
  trajectories?: string[];
}

// A lease keeps replicas from doing the same work. If its holder dies, another takes over after this long.
const LEASE = "15 seconds";
const MOST_CLAIMED = 32;
// A trace that never falls quiet must not fill the memory of whoever judges it in the end.
const MOST_WAITING = { spans: 20_000, bytes: 32 * 1024 * 1024 };

/**
 * Stores the spans that are new, in one transaction, and returns their trajectories. They are on disk afterwards.
 * Each token's agent has its own trajectory for a trace id, so that none can write into another's.
 */
export async function storeSpans(database: Database, caller: string, spans: AgentSpan[]): Promise<string[]> {
  const rows = await database.query<{ trajectory: string }>(
    `WITH added AS (
       INSERT INTO waiting_spans
       SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) AS sent (trajectory, id, parent, body)
       WHERE NOT EXISTS (SELECT FROM span_outlines WHERE (trajectory, id) = (sent.trajectory, sent.id))
       ORDER BY trajectory, id ON CONFLICT DO NOTHING RETURNING trajectory)
     INSERT INTO waiting_traces SELECT trajectory, $5, 1, 0, now(), 'epoch' FROM added GROUP BY 1 ORDER BY 1
     ON CONFLICT (trajectory) DO UPDATE SET arrivals = waiting_traces.arrivals + 1, last_arrival = now()
     RETURNING trajectory, set_config('synchronous_commit', 'on', true)`,
    [
      spans.map(({ trace }) => toId(`${trace}@${caller}`)),
      spans.map(({ id }) => id),
      spans.map(({ parent }) => parent ?? null),
      spans.map((span) => JSON.stringify(span)),
      caller,
    ],
  );
  return rows.map(({ trajectory }) => trajectory);
}

/** Leases some traces that have news or have fallen quiet. Times are the database's, which all replicas share. */
export function claimTraces(database: Database, { patience, trajectories }: ClaimRequest): Promise<Claim[]> {
  const quiet = "last_arrival <= now() - $1::float8 * interval '1 millisecond'";
  return database.query<Claim>(
    `WITH due AS MATERIALIZED (
       SELECT trajectory AS name FROM waiting_traces
       WHERE leased_until <= now() AND (arrivals > examined OR ${quiet})
         AND ($2::text[] IS NULL OR trajectory = ANY ($2))
       ORDER BY last_arrival LIMIT ${MOST_CLAIMED} FOR UPDATE SKIP LOCKED)
     UPDATE waiting_traces SET leased_until = now() + interval '${LEASE}' FROM due WHERE trajectory = due.name
     RETURNING trajectory, caller, arrivals, ${quiet} AS quiet`,
    [patience, trajectories ?? null],
  );
}

/** The spans that wait for no parent, or all of them if the wait is over. */
export async function loadReadySpans(database: Database, { trajectory, quiet }: Claim): Promise<AgentSpan[]> {
  const waiting = await database.query<{ id: string; parent: string; size: number; placed: boolean }>(
    `SELECT id, parent, octet_length(body) AS size,
       parent IS NULL OR EXISTS (SELECT FROM span_outlines WHERE trajectory = $1 AND id = span.parent) AS placed
     FROM waiting_spans AS span WHERE trajectory = $1`,
    [trajectory],
  );
  const bytes = waiting.reduce((sum, { size }) => sum + size, 0);
  const isOver = quiet || waiting.length > MOST_WAITING.spans || bytes > MOST_WAITING.bytes;
  const ready: string[] = [];
  const children = new Map<string, string[]>();
  for (const { id, parent, placed } of waiting) {
    if (placed || isOver) ready.push(id);
    else if (!children.get(parent)?.push(id)) children.set(parent, [id]);
  }
  // The loop also visits what it appends.
  for (const id of ready) for (const child of children.get(id) ?? []) ready.push(child);
  if (ready.length === 0) return [];
  const sql = "SELECT body FROM waiting_spans WHERE trajectory = $1 AND id = ANY ($2::text[])";
  const rows = await database.query<{ body: string }>(sql, [trajectory, ready]);
  return rows.map(({ body }) => JSON.parse(body) as AgentSpan);
}

/** Deletes the judged spans and ends the lease. A span that came meanwhile has raised `arrivals`, so its trace stays. */
export async function releaseTrace(database: Database, claim: Claim, judged: AgentSpan[]): Promise<void> {
  await database.query(
    `WITH judged AS (DELETE FROM waiting_spans WHERE trajectory = $1 AND id = ANY ($2::text[])),
     done AS (
       DELETE FROM waiting_traces WHERE trajectory = $1 AND arrivals = $3
         AND NOT EXISTS (SELECT FROM waiting_spans WHERE trajectory = $1 AND id NOT IN (SELECT unnest($2)))
       RETURNING 1)
     UPDATE waiting_traces SET examined = $3, leased_until = 'epoch'
     WHERE trajectory = $1 AND NOT EXISTS (SELECT FROM done)`,
    [claim.trajectory, judged.map(({ id }) => id), claim.arrivals],
  );
}

/** For an erasure: removes all that is kept of these trajectories' spans outside the ledger. */
export async function deleteSpansOf(database: Database, trajectories: string[]): Promise<void> {
  await database.query(
    `WITH spans AS (DELETE FROM waiting_spans WHERE trajectory = ANY ($1::text[])),
       outlines AS (DELETE FROM span_outlines WHERE trajectory = ANY ($1))
     DELETE FROM waiting_traces WHERE trajectory = ANY ($1)`,
    [trajectories],
  );
}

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
