import { type ExceptionLapse, exceptionLapse } from "../../../core/transitions/exception-lapse.ts";
import { statusAfterLapse } from "../../../core/transitions/exceptions.ts";
import type { Ledger } from "../../ledger.ts";
import { type ExceptionRow, rootOf } from "../exception-changes.ts";
import { lookUp } from "../read-batch.ts";
import { indexOfMotion, motionIdAt, type MotionStatus } from "../../../core/records/motion.ts";
import { sees } from "../../sight/sight.ts";
import { rangeInSight } from "../in-sight.ts";
import { PAGE_SIZE, type Paging } from "./paging.ts";

/** An exception motion, without its votes: `readMotion` has those. */
export interface ExceptionSummary {
  id: string;
  index: number;
  trajectory: string;
  agent: string;
  /** The listed agent that it belongs to. */
  owner: string;
  /** The index of the escalated step that opened it. */
  step: number;
  /** The index of its trajectory's task, if one was admitted. */
  task?: number;
  time: string;
  expires: string;
  status: Exclude<MotionStatus, "superseded">;
  /** Nobody decided it, and its work is over. */
  lapsed?: ExceptionLapse;
}

function summariesOf({ head: { governance }, now, sight }: Ledger, rows: ExceptionRow[]): ExceptionSummary[] {
  const seen = rows.filter((row) => sees(sight, { ...row, caller: row.owner }));
  return seen.map((row) => {
    const { index, trajectory, agent, owner, time, expires, outcome } = row;
    const root = rootOf(row);
    const lapsed =
      outcome === "open" ? exceptionLapse(row, { governance, root, hasExpiry: row.has_expiry, now }) : undefined;
    return {
      ...{ id: motionIdAt(index), index, trajectory, agent, owner, step: index - 1, task: root?.index, lapsed },
      time: new Date(time).toISOString(),
      expires: new Date(expires).toISOString(),
      status: statusAfterLapse(outcome === "open" && now >= expires ? "expired" : outcome, lapsed),
    };
  });
}

/** All that can still be voted on, or one listed agent's, the soonest to expire first. The gate's cap keeps them few. */
export async function openExceptions(ledger: Ledger, owner?: string): Promise<ExceptionSummary[]> {
  const rows = await ledger.database.query<ExceptionRow>(
    `SELECT * FROM exception_motions
     WHERE outcome = 'open' AND expires > $1 AND (NOT $2 OR ends IS NULL OR ends > $1) AND owner = coalesce($3, owner)
     ORDER BY expires, "index"`,
    [ledger.now, ledger.head.governance.semantics.ownedExceptions, owner ?? null],
  );
  return summariesOf(ledger, rows).filter(({ status }) => status === "open");
}

/** Of any status, all or one listed agent's, newest first. For the next page, pass the last one's `index` as `before`. */
export async function listExceptions(
  ledger: Ledger,
  { before = ledger.head.tree.size, limit = PAGE_SIZE, owner }: Paging & { owner?: string } = {},
): Promise<ExceptionSummary[]> {
  const { from, to } = await rangeInSight(ledger);
  const agents = ledger.sight?.agents;
  const rows = await ledger.database.query<ExceptionRow>(
    `SELECT * FROM exception_motions WHERE "index" >= $4 AND "index" < $1 AND owner = coalesce($3, owner)
     AND ($5 OR owner = ANY($6::text[])) ORDER BY "index" DESC LIMIT $2`,
    [Math.min(before, to), limit, owner ?? null, from, !agents, [...(agents ?? [])]],
  );
  return summariesOf(ledger, rows);
}

/** By motion id. */
export async function exceptionsNamed(ledger: Ledger, ids: string[]): Promise<Map<string, ExceptionSummary>> {
  const indexes = ids.flatMap((id) => indexOfMotion(id) ?? []);
  const rows = await lookUp<ExceptionRow>(ledger.database, { table: "exception_motions", column: "index" }, indexes);
  return new Map(summariesOf(ledger, rows).map((summary) => [summary.id, summary]));
}

/** By motion id, whatever the outcome. */
export async function lapsesOf(ledger: Ledger, ids: string[]): Promise<Map<string, ExceptionLapse | undefined>> {
  const indexes = ids.flatMap((id) => indexOfMotion(id) ?? []);
  const rows = await lookUp<ExceptionRow>(ledger.database, { table: "exception_motions", column: "index" }, indexes);
  const state = { governance: ledger.head.governance, now: ledger.now };
  return new Map(
    rows.map((row) => [
      motionIdAt(row.index),
      exceptionLapse(row, { ...state, root: rootOf(row), hasExpiry: row.has_expiry }),
    ]),
  );
}
