import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import { NOT_RUN } from "./backend.ts";

const ATTEMPTS = 5;
const READ_ONLY = "25006";
/** A statement with no answer by then is given up as lost, so that a dead network cannot hold anything for ever. */
const ANSWER_LIMIT_MS = 120_000;

/**
 * How often a database has said that it is read-only. A session stays so after a failover has ended, and a session on
 * a demoted server reads stale rows, so each time every connection of every pool that shares this is replaced.
 */
export interface Retirements {
  count: number;
}

/** A pool that outlives its connections, and repeats only what the server certainly did not run. */
export class Connections {
  readonly pool: pg.Pool;
  readonly #broken = new WeakSet<pg.ClientBase>();
  readonly #busy = new Set<Promise<unknown>>();
  /** Each connection, with the count of retirements at which it was made. */
  readonly #made = new WeakMap<pg.ClientBase, number>();
  readonly #retirements: Retirements;
  #closed = false;

  constructor(config: pg.PoolConfig, retirements: Retirements) {
    this.#retirements = retirements;
    this.pool = new pg.Pool({ ...config, allowExitOnIdle: true });
    // Without listeners, a dropped connection would end the process. Whoever is using it gets the error anyway.
    this.pool.on("error", () => {});
    this.pool.on("connect", (client) => {
      this.#made.set(client, retirements.count);
      client.on("error", () => this.#broken.add(client));
    });
  }

  /** `work` must be one statement or one transaction, since it may be repeated. */
  use<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new HoldfastError("unavailable", "The database is closed."));
    const result = this.#attempt(work, 1);
    const forget = (): boolean => this.#busy.delete(result);
    this.#busy.add(result);
    result.then(forget, forget);
    return result;
  }

  /** As `use`, but the connection is dropped if no answer comes in time. */
  ask<Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    return this.use((client) => {
      const limit = setTimeout(() => client.connection.stream.destroy(new Error("no answer came")), ANSWER_LIMIT_MS);
      return work(client).finally(() => clearTimeout(limit));
    });
  }

  /** Lets work that was asked for finish first. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#busy);
    await this.pool.end();
  }

  async #attempt<Result>(work: (client: pg.PoolClient) => Promise<Result>, attempt: number): Promise<Result> {
    let client: pg.PoolClient | undefined;
    try {
      client = await this.#connect();
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      if ((error as { code?: string }).code === READ_ONLY) this.#retirements.count += 1;
      const refused = error instanceof pg.DatabaseError && !/^(08|57P|25006)/.test(error.code ?? "");
      const lost = !client || this.#broken.has(client) || (error instanceof pg.DatabaseError && !refused);
      client?.release(!refused);
      if (isHoldfastError(error) || (client && refused) || !lost) throw error;
      if (attempt >= ATTEMPTS || !wasNotRun(error, client === undefined)) throw unavailable(error);
    }
    await sleep(10 * attempt);
    return this.#attempt(work, attempt + 1);
  }

  async #connect(): Promise<pg.PoolClient> {
    for (;;) {
      const client = await this.pool.connect();
      if (this.#made.get(client) === this.#retirements.count) return client;
      client.release(true);
    }
  }
}

function wasNotRun(error: unknown, whileConnecting: boolean): boolean {
  const { code } = error as { code?: string };
  // EPIPE means that the statement was never sent whole.
  if (code === NOT_RUN || code === READ_ONLY || code === "EPIPE") return true;
  return whileConnecting && (code === "ECONNRESET" || messageOf(error) === "Connection terminated unexpectedly");
}

function unavailable(error: unknown): HoldfastError {
  // A host with several addresses fails with an error for each, and no message of its own.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new HoldfastError("unavailable", `The database is unavailable: ${cause.replace(/\.$/, "")}.`);
}
