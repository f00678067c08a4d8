// The client is generated, by `node scripts/generate-client.mjs` or by any build or test run.
import type { PrismaClient } from "../generated/client.ts";

/**
 * The ledger's storage: embedded in this process, embedded in another one ("guest"), or PostgreSQL.
 *
 * An error from the database keeps its SQLSTATE in `code`. A lost or refused connection is a `HoldfastError` with the
 * code `unavailable`, and the next call connects again. A `commit` that ends that way may or may not have happened.
 *
 * To pass many rows, give one array for each column and cast it where it first appears:
 * `INSERT INTO t SELECT * FROM unnest($1::bigint[], $2::text[], $3::bytea[])`. Arrays cast to `text[]` or `bytea[]`
 * travel in binary, so nothing is escaped or parsed. Elements may be null. Join several tables' inserts with `WITH`.
 */
export interface Database {
  /** A guest becomes "embedded" when the holder leaves and it takes the folder over. */
  readonly kind: "embedded" | "guest" | "postgres";
  /** Inside `$transaction`, use only `tx`: the embedded database runs one transaction at a time. */
  readonly prisma: PrismaClient;
  /** One statement, in its own transaction. Gives int8 and numeric as numbers, bytea as a Uint8Array, json parsed. */
  query<Row>(sql: string, params?: unknown[]): Promise<Row[]>;
  /** One statement of the ledger's writer. It is on disk when this resolves. */
  commit(sql: string, params: unknown[]): Promise<void>;
  /** Throws `unavailable` if the writer's connection is to a database that takes no writes. */
  assertWritable(): Promise<void>;
  /**
   * For a writer that lost a race. Until the turn is released, its process dies or a time limit passes, the commits
   * of other `Database`s wait while this one's go through. Turns give fairness only; unique keys give safety.
   */
  takeTurn(): Promise<() => Promise<void>>;
  /** False only when no other `Database` has called `commit` since the last call. Ask first, then read. */
  othersMayHaveWritten(): boolean;
  close(): Promise<void>;
}
