import type { Database } from "../../ledger/database/database.ts";
import type { Head } from "../../ledger/read/head.ts";
import { type RecordRow, unseal } from "../../ledger/read/store.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import { GATHER_SECONDS, toGather } from "./gathering.ts";
import { type Notice, NOTICE_TYPES, noticeOf } from "./notices.ts";
import type { Endpoint } from "./settings.ts";

const PAGE = 500;
/** Longer than an attempt can take. If its sender dies, another replica tries again after this. */
const LEASE_SECONDS = 60;
const PUT_BACK_SECONDS = 10;
/** An endpoint that comes back after a long time away is not told of older records. */
const OLDEST_NEWS_MS = 3 * 86_400_000;

export interface Delivery {
  notice: Notice;
  /** Counting the one in hand. */
  attempts: number;
}

/** One endpoint's queue, shared by every replica. Each change is one statement, and its times are the database's. */
export class Outbox {
  readonly #database: Database;
  readonly #endpoint: Endpoint;
  #next: number | undefined;

  constructor(database: Database, endpoint: Endpoint) {
    this.#database = database;
    this.#endpoint = endpoint;
  }

  /** Queues the notices of new records. An endpoint that the database has not met begins at `start`. */
  async follow({ tree, governance, time }: Head, start: number): Promise<void> {
    const { id } = this.#endpoint;
    this.#next ??= await this.#register(start);
    while (this.#next < tree.size) {
      const rows: RecordRow[] = await this.#database.query<RecordRow>(
        `SELECT "index", bytes FROM records
         WHERE "index" >= $1 AND "index" < $2 AND kind IN ('motion', 'vote', 'fork') AND time > $3
         ORDER BY "index" LIMIT ${PAGE}`,
        [this.#next, tree.size, time - OLDEST_NEWS_MS],
      );
      const next: number = rows.length === PAGE ? rows.at(-1)!.index + 1 : tree.size;
      const notices = await this.#noticesOf(rows, governance);
      // Of replicas that read the same records, only the one that moves the cursor queues them.
      const moved: unknown[] = await this.#database.query(
        `WITH moved AS (UPDATE webhook_cursors SET next = $3 WHERE endpoint = $1 AND next = $2 RETURNING 1),
         queued AS (INSERT INTO webhook_deliveries
           SELECT $1, "index", rank, notice, 0, now() + make_interval(secs => CASE WHEN gathers IS NULL THEN 0 ELSE $8 END)
           FROM unnest($4::bigint[], $5::int[], $6::text[], $7::text[]) AS added("index", rank, notice, gathers)
           WHERE EXISTS (SELECT FROM moved) AND (gathers IS NULL OR NOT EXISTS (SELECT FROM webhook_deliveries AS held
             WHERE endpoint = $1 AND attempts = 0 AND held.notice::json ->> 'gathers' = added.gathers))
           ON CONFLICT DO NOTHING)
         SELECT FROM moved`,
        [
          ...[id, this.#next, next],
          notices.map(({ index }) => index),
          notices.map(({ type }) => NOTICE_TYPES.indexOf(type)),
          notices.map((notice) => JSON.stringify(notice)),
          notices.map(({ gathers }) => gathers ?? null),
          GATHER_SECONDS,
        ],
      );
      this.#next = moved.length > 0 ? next : await this.#register(start);
    }
  }

  /** Takes the most urgent of those that are due. */
  async claim(most: number): Promise<Delivery[]> {
    const rows = await this.#database.query<{ notice: string; attempts: number }>(
      `WITH taken AS MATERIALIZED (SELECT "index" FROM webhook_deliveries WHERE endpoint = $1 AND due <= now()
         ORDER BY rank, "index" LIMIT $2 FOR UPDATE SKIP LOCKED)
       UPDATE webhook_deliveries SET attempts = attempts + 1, due = now() + interval '${LEASE_SECONDS} seconds'
       WHERE endpoint = $1 AND "index" IN (SELECT "index" FROM taken) RETURNING notice, attempts`,
      [this.#endpoint.id, most],
    );
    return rows.map(({ notice, attempts }) => ({ notice: JSON.parse(notice) as Notice, attempts }));
  }

  async remove({ notice }: Delivery): Promise<void> {
    const sql = `DELETE FROM webhook_deliveries WHERE endpoint = $1 AND "index" = $2`;
    await this.#database.query(sql, [this.#endpoint.id, notice.index]);
  }

  async postpone({ notice }: Delivery, seconds: number): Promise<void> {
    await this.#database.query(
      `UPDATE webhook_deliveries SET due = now() + make_interval(secs => $3) WHERE endpoint = $1 AND "index" = $2`,
      [this.#endpoint.id, notice.index, seconds],
    );
  }

  /** For one that was claimed and not tried. */
  async putBack({ notice }: Delivery): Promise<void> {
    await this.#database.query(
      `UPDATE webhook_deliveries SET attempts = attempts - 1, due = now() + interval '${PUT_BACK_SECONDS} seconds'
       WHERE endpoint = $1 AND "index" = $2`,
      [this.#endpoint.id, notice.index],
    );
  }

  /** An agent's gathered exceptions need one notice, since it finds the later ones when it is sent. */
  async #noticesOf(rows: RecordRow[], governance: Head["governance"]): Promise<Notice[]> {
    const read = rows.flatMap((row) => readIn(row, governance));
    const notices = read.flatMap(({ notice }) =>
      notice && this.#endpoint.types.includes(notice.type) ? [notice] : [],
    );
    if (!notices.some(({ type }) => type === "escalation")) return notices;
    const earlier = await this.#database.query<RecordRow>(
      `SELECT "index", bytes FROM records
       WHERE "index" < $1 AND kind IN ('motion', 'vote', 'fork') ORDER BY "index" DESC LIMIT ${PAGE}`,
      [rows[0]!.index],
    );
    const recent = [...earlier.reverse().flatMap((row) => readIn(row, governance)), ...read];
    const owners = toGather(recent.map(({ record }) => record));
    const held = new Set<string>();
    return notices.flatMap((notice) => {
      const gathers = owners.get(notice.index);
      if (gathers === undefined) return [notice];
      if (held.has(gathers)) return [];
      held.add(gathers);
      return [{ ...notice, gathers }];
    });
  }

  /** Also clears what nobody has tried to send for a week, because its endpoint has been taken out of the settings. */
  async #register(start: number): Promise<number> {
    const [cursor] = await this.#database.query<{ next: number }>(
      `WITH forgotten AS (DELETE FROM webhook_deliveries WHERE $3 AND due < now() - interval '7 days')
       INSERT INTO webhook_cursors AS stored VALUES ($1, $2)
       ON CONFLICT (endpoint) DO UPDATE SET next = stored.next RETURNING next`,
      [this.#endpoint.id, start, this.#next === undefined],
    );
    return cursor!.next;
  }
}

/** One altered row must not silence every later notice. Verification is what reports it. */
function readIn(row: RecordRow, governance: Head["governance"]): { record: LedgerRecord; notice?: Notice }[] {
  try {
    const { record } = unseal(row);
    return [{ record, notice: noticeOf(record, governance) }];
  } catch {
    return [];
  }
}
