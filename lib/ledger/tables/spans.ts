import type { KeyObject } from "node:crypto";
import { type AgentSpan, outlineOf } from "../../importers/otlp/agent-span.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { toId } from "../../importers/otlp/ids.ts";
import { decrypt, encrypt } from "../content/cipher.ts";
import { SPANS_KEY } from "../content/encryptor.ts";
import type { Vault } from "../content/vault.ts";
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

export const SPAN_TABLES = ["waiting_spans", "span_outlines"] as const;
export type SpanTable = (typeof SPAN_TABLES)[number];

interface SpanRow<Body> {
  trajectory: string;
  id: string;
  body: Body;
}

/** The ledger, as far as its spans need it. */
interface SpanStore {
  vault: Vault;
  head: { governance: { gateKey: string } };
}

const contextOf = ({ trajectory, id }: SpanRow<unknown>): string => `span ${id} ${trajectory}`;

export function encryptSpan(key: KeyObject, span: SpanRow<string>): Uint8Array {
  return encrypt(key, contextOf(span), span.body);
}

/** A key is missing only if an erasure has just taken it, or it was altered. The sender can try again. */
async function encryptSpans({ vault, head }: SpanStore, spans: SpanRow<string>[]): Promise<Uint8Array[]> {
  const trajectories = spans.map(({ trajectory }) => trajectory);
  const keys = await vault.makeSpanKeys(trajectories, head.governance.gateKey);
  return spans.map((span) => {
    const key = keys.get(span.trajectory);
    if (!key) throw new HoldfastError("unavailable", `The key to the spans of ${span.trajectory} cannot be read.`);
    return encryptSpan(key, span);
  });
}

/** Leaves out a span that was altered, or whose key an erasure has taken. */
async function decryptSpans(vault: Vault, trajectory: string, rows: SpanRow<Uint8Array>[]): Promise<AgentSpan[]> {
  const key = rows.length === 0 ? undefined : (await vault.spanKeys([trajectory])).get(trajectory);
  return rows.flatMap((row) => {
    const plain = key && decrypt(key, contextOf(row), row.body);
    return plain ? (JSON.parse(plain.toString()) as AgentSpan) : [];
  });
}

/**
 * Stores the spans that are new, in one transaction, and returns their trajectories. They are on disk afterwards.
 * Each token's agent has its own trajectory for a trace id, so that none can write into another's.
 */
export async function storeSpans(ledger: SpanStore, caller: string, spans: AgentSpan[]): Promise<string[]> {
  const sent = spans.map((span) => ({
    trajectory: toId(`${span.trace}@${caller}`),
    id: span.id,
    body: JSON.stringify(span),
  }));
  const bodies = await encryptSpans(ledger, sent);
  const rows = await ledger.vault.database.query<{ trajectory: string }>(
    `WITH added AS (
       INSERT INTO waiting_spans
       SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bytea[]) AS sent (trajectory, id, parent, body)
       WHERE NOT EXISTS (SELECT FROM span_outlines WHERE (trajectory, id) = (sent.trajectory, sent.id))
       ORDER BY trajectory, id ON CONFLICT DO NOTHING RETURNING trajectory)
     INSERT INTO waiting_traces SELECT trajectory, $5, 1, 0, now(), 'epoch' FROM added GROUP BY 1 ORDER BY 1
     ON CONFLICT (trajectory) DO UPDATE SET arrivals = waiting_traces.arrivals + 1, last_arrival = now()
     RETURNING trajectory, set_config('synchronous_commit', 'on', true)`,
    [
      sent.map(({ trajectory }) => trajectory),
      spans.map(({ id }) => id),
      spans.map(({ parent }) => parent ?? null),
      bodies,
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

/** The spans that wait for no parent, or all of them if the wait is over. `ids` also has those that cannot be read. */
export async function loadReadySpans(
  vault: Vault,
  { trajectory, quiet }: Claim,
): Promise<{ ids: string[]; spans: AgentSpan[] }> {
  const { database } = vault;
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
  const sql = "SELECT trajectory, id, body FROM waiting_spans WHERE trajectory = $1 AND id = ANY ($2::text[])";
  const rows = ready.length === 0 ? [] : await database.query<SpanRow<Uint8Array>>(sql, [trajectory, ready]);
  return { ids: ready, spans: await decryptSpans(vault, trajectory, rows) };
}

/** Deletes the judged spans and ends the lease. A span that came meanwhile has raised `arrivals`, so its trace stays. */
export async function releaseTrace(database: Database, claim: Claim, judged: string[]): Promise<void> {
  await database.query(
    `WITH judged AS (DELETE FROM waiting_spans WHERE trajectory = $1 AND id = ANY ($2::text[])),
     done AS (
       DELETE FROM waiting_traces WHERE trajectory = $1 AND arrivals = $3
         AND NOT EXISTS (SELECT FROM waiting_spans WHERE trajectory = $1 AND id NOT IN (SELECT unnest($2)))
       RETURNING 1)
     UPDATE waiting_traces SET examined = $3, leased_until = 'epoch'
     WHERE trajectory = $1 AND NOT EXISTS (SELECT FROM done)`,
    [claim.trajectory, judged, claim.arrivals],
  );
}

/** For spans that came during or after an erasure: removes all that is kept of them, and their key. */
export async function deleteSpansOf(database: Database, trajectories: string[]): Promise<void> {
  await database.query(
    `WITH spans AS (DELETE FROM waiting_spans WHERE trajectory = ANY ($1::text[])),
       outlines AS (DELETE FROM span_outlines WHERE trajectory = ANY ($1)),
       keys AS (DELETE FROM content_keys WHERE owner = ANY ($1) AND id = ${SPANS_KEY})
     DELETE FROM waiting_traces WHERE trajectory = ANY ($1)`,
    [trajectories],
  );
}

export async function loadOutlines(vault: Vault, trajectory: string): Promise<AgentSpan[]> {
  const sql = "SELECT trajectory, id, body FROM span_outlines WHERE trajectory = $1";
  return decryptSpans(vault, trajectory, await vault.database.query(sql, [trajectory]));
}

export async function saveOutlines(ledger: SpanStore, trajectory: string, spans: AgentSpan[]): Promise<void> {
  const outlines = spans.map((span) => ({ trajectory, id: span.id, body: JSON.stringify(outlineOf(span)) }));
  await ledger.vault.database.query(
    `INSERT INTO span_outlines SELECT $1, id, body, now() FROM unnest($2::text[], $3::bytea[]) AS judged (id, body)
     ORDER BY id ON CONFLICT DO NOTHING`,
    [trajectory, spans.map(({ id }) => id), await encryptSpans(ledger, outlines)],
  );
}

/** Without its outline a repeated span still adds nothing, since its steps' ids are on the ledger. */
export async function expireOutlines(database: Database): Promise<void> {
  await database.query("DELETE FROM span_outlines WHERE judged < now() - interval '1 day'");
}

/** Traces that got no span for so many milliseconds, and have no trajectory whose expiry would take their spans along. */
export function strayTraces(database: Database, age: number): Promise<{ trajectory: string; caller: string | null }[]> {
  const cutoff = "now() - $1::float8 * interval '1 millisecond'";
  return database.query(
    `SELECT * FROM (
       SELECT trajectory, caller FROM waiting_traces WHERE last_arrival < ${cutoff}
       UNION SELECT trajectory, NULL FROM span_outlines AS outline
       WHERE judged < ${cutoff} AND NOT EXISTS (SELECT FROM waiting_traces WHERE trajectory = outline.trajectory)) AS old
     WHERE (SELECT "index" FROM kept_trajectories WHERE id = old.trajectory) IS NULL`,
    [age],
  );
}
