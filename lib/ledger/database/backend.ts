import type { PoolConfig } from "pg";
import type { Database } from "./database.ts";

/** The writer's statements have fixed names, by which the embedded server knows them. */
export const STATEMENT = { commit: "holdfast_commit", takeTurn: "holdfast_take_turn", endTurn: "holdfast_end_turn" };
export const TURN_LIMIT_MS = 5_000;
/** SQLSTATE `cannot_connect_now`. A server that answers this has not run the statement. */
export const NOT_RUN = "57P03";

/** What differs between the databases. Both speak PostgreSQL's protocol, so all else is shared. */
export interface Backend {
  kind(): Database["kind"];
  readonly connection: PoolConfig;
  /** `commit` runs before each commit, in its transaction, and returns no rows. */
  readonly writerSql: Record<keyof typeof STATEMENT, string>;
  othersMayHaveWritten(): boolean;
  close(): Promise<void>;
}
