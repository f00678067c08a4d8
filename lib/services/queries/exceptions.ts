import type { Ledger } from "../../ledger/ledger.ts";
import { type ExceptionRow, lookUp } from "../../ledger/projections/read-batch.ts";
import { indexOfMotion, motionIdAt, type MotionStatus } from "../../records/motion.ts";
import { PAGE_SIZE, type Paging } from "./paging.ts";

/** An exception motion, without its votes: `readMotion` has those. */
export interface ExceptionSummary {
  id: string;
  index: number;
  trajectory: string;
  agent: string;
  /** The index of the escalated step that opened it. */
  step: number;
  time: string;
  expires: string;
  status: Exclude<MotionStatus, "superseded">;
}

function summaryOf({ index, trajectory, agent, time, expires, outcome }: ExceptionRow, now: number): ExceptionSummary {
  return {
    ...{ id: motionIdAt(index), index, trajectory, agent, step: index - 1 },
    time: new Date(time).toISOString(),
    expires: new Date(expires).toISOString(),
    status: outcome === "open" && now >= expires ? "expired" : outcome,
  };
}

const OPEN = `FROM exception_motions WHERE outcome = 'open' AND expires > $1 ORDER BY expires, "index" LIMIT $2`;

/** Those that can still be voted on, the soonest to expire first. */
export async function openExceptions({ database, now }: Ledger, limit = PAGE_SIZE): Promise<ExceptionSummary[]> {
  return (await database.query<ExceptionRow>(`SELECT * ${OPEN}`, [now, limit])).map((row) => summaryOf(row, now));
}

/** It stops counting at `most`. */
export async function countOpenExceptions({ database, now }: Ledger, most = 1000): Promise<number> {
  const sql = `SELECT count(*) AS count FROM (SELECT ${OPEN}) AS open`;
  return (await database.query<{ count: number }>(sql, [now, most]))[0]!.count;
}

/** Of any status, newest first. For the next page, pass the last one's `index` as `before`. */
export async function listExceptions(
  { database, now, head }: Ledger,
  { before = head.tree.size, limit = PAGE_SIZE }: Paging = {},
): Promise<ExceptionSummary[]> {
  const sql = `SELECT * FROM exception_motions WHERE "index" < $1 ORDER BY "index" DESC LIMIT $2`;
  return (await database.query<ExceptionRow>(sql, [before, limit])).map((row) => summaryOf(row, now));
}

/** By motion id. */
export async function exceptionsNamed(
  { database, now }: Ledger,
  ids: string[],
): Promise<Map<string, ExceptionSummary>> {
  const indexes = ids.flatMap((id) => indexOfMotion(id) ?? []);
  const rows = await lookUp<ExceptionRow>(database, { table: "exception_motions", column: "index" }, indexes);
  return new Map(rows.map((row) => [motionIdAt(row.index), summaryOf(row, now)]));
}
