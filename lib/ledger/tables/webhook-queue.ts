import type { Database } from "../database/database.ts";

/** Longer than an attempt can take. If its sender dies, another replica tries again after this. */
const LEASE_SECONDS = 60;
const PUT_BACK_SECONDS = 10;

export interface Delivery<Notice> {
  notice: Notice;
  /** Counting the one in hand. */
  attempts: number;
}

/** One endpoint's queue, shared by every replica. Each change is one statement, and its times are the database's. */
export class WebhookQueue<Notice extends { index: number; gathers?: string }> {
  readonly #database: Database;
  readonly #endpoint: string;

  constructor(database: Database, endpoint: string) {
    this.#database = database;
    this.#endpoint = endpoint;
  }

  /**
   * The index of the next record to queue, which is `start` for a new endpoint. `prune` also clears what nobody has
   * tried to send for a week, because its endpoint has been taken out of the settings.
   */
  async cursor({ start, prune }: { start: number; prune: boolean }): Promise<number> {
    const [cursor] = await this.#database.query<{ next: number }>(
      `WITH forgotten AS (DELETE FROM webhook_deliveries WHERE $3 AND due < now() - interval '7 days')
       INSERT INTO webhook_cursors AS stored VALUES ($1, $2)
       ON CONFLICT (endpoint) DO UPDATE SET next = stored.next RETURNING next`,
      [this.#endpoint, start, prune],
    );
    return cursor!.next;
  }

  /** Moves the cursor and queues the notices, lowest rank first. False if another replica has moved it already. */
  async enqueue(
    notices: Notice[],
    { from, to, ranks, gatherSeconds }: { from: number; to: number; ranks: number[]; gatherSeconds: number },
  ): Promise<boolean> {
    const moved = await this.#database.query(
      `WITH moved AS (UPDATE webhook_cursors SET next = $3 WHERE endpoint = $1 AND next = $2 RETURNING 1),
       queued AS (INSERT INTO webhook_deliveries
         SELECT $1, "index", rank, notice, 0, now() + make_interval(secs => CASE WHEN gathers IS NULL THEN 0 ELSE $8 END)
         FROM unnest($4::bigint[], $5::int[], $6::text[], $7::text[]) AS added("index", rank, notice, gathers)
         WHERE EXISTS (SELECT FROM moved) AND (gathers IS NULL OR NOT EXISTS (SELECT FROM webhook_deliveries AS held
           WHERE endpoint = $1 AND attempts = 0 AND held.notice::json ->> 'gathers' = added.gathers))
         ON CONFLICT DO NOTHING)
       SELECT FROM moved`,
      [
        ...[this.#endpoint, from, to],
        notices.map(({ index }) => index),
        ranks,
        notices.map((notice) => JSON.stringify(notice)),
        notices.map(({ gathers }) => gathers ?? null),
        gatherSeconds,
      ],
    );
    return moved.length > 0;
  }

  /** Takes the most urgent of those that are due. */
  async claim(most: number): Promise<Delivery<Notice>[]> {
    const rows = await this.#database.query<{ notice: string; attempts: number }>(
      `WITH taken AS MATERIALIZED (SELECT "index" FROM webhook_deliveries WHERE endpoint = $1 AND due <= now()
         ORDER BY rank, "index" LIMIT $2 FOR UPDATE SKIP LOCKED)
       UPDATE webhook_deliveries SET attempts = attempts + 1, due = now() + interval '${LEASE_SECONDS} seconds'
       WHERE endpoint = $1 AND "index" IN (SELECT "index" FROM taken) RETURNING notice, attempts`,
      [this.#endpoint, most],
    );
    return rows.map(({ notice, attempts }) => ({ notice: JSON.parse(notice) as Notice, attempts }));
  }

  async remove({ notice }: Delivery<Notice>): Promise<void> {
    const where = { endpoint: this.#endpoint, index: notice.index };
    await this.#database.prisma.webhookDelivery.deleteMany({ where });
  }

  async postpone({ notice }: Delivery<Notice>, seconds: number): Promise<void> {
    await this.#database.query(
      `UPDATE webhook_deliveries SET due = now() + make_interval(secs => $3) WHERE endpoint = $1 AND "index" = $2`,
      [this.#endpoint, notice.index, seconds],
    );
  }

  /** For one that was claimed and not tried. */
  async putBack({ notice }: Delivery<Notice>): Promise<void> {
    await this.#database.query(
      `UPDATE webhook_deliveries SET attempts = attempts - 1, due = now() + interval '${PUT_BACK_SECONDS} seconds'
       WHERE endpoint = $1 AND "index" = $2`,
      [this.#endpoint, notice.index],
    );
  }
}
