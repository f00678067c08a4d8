import { requestOf } from "../../core/governance/exception-tally.ts";
import { narrowestTerms } from "../../core/governance/standing-terms.ts";
import { exceptionFactsOf, rootGrantAfter } from "../../core/transitions/exception-lapse.ts";
import { indexOfMotion } from "../../core/records/motion.ts";
import type { LedgerRecord, MotionRecord, StepRecord } from "../../core/records/record.ts";
import type { Database } from "../database/database.ts";
import { callerOf, isDeed } from "../sight/sight.ts";
import type { Moment } from "./counters.ts";
import { changesRoot, type ExceptionRow } from "./exception-changes.ts";
import { fulfilledBy, type ItemRow } from "./review-changes.ts";
import type { TrajectorySummary } from "./summary.ts";

export interface Entry extends Moment {
  record: LedgerRecord;
  bytes: string;
  /** The start of its leaf hash. */
  leaf: string;
}

/** The stored rows that a batch may change. */
export interface Prior {
  summaries: Map<string, TrajectorySummary>;
  review: { stored: ItemRow[]; requests: MotionRecord[] };
  exceptions: { stored: ExceptionRow[]; tasks: StepRecord[] };
  /** The caller of each step or fork that a disposition or a reveal names, by its index. */
  callers: Map<number, string>;
}

export type LedgerRow = Omit<Entry, "record"> & { chain: string };

export function readRows(database: Database, { from, to }: { from: number; to: number }): Promise<LedgerRow[]> {
  return database.query<LedgerRow>(
    `SELECT "index", time, chain, bytes, encode(substr(leaf, 1, 4), 'hex') AS leaf FROM records
     WHERE "index" >= $1 AND "index" < $2 ORDER BY "index"`,
    [from, to],
  );
}

/** It throws, or gives nothing, for a row that was altered into nonsense. */
export function entryOf({ index, time, chain, bytes, leaf }: LedgerRow): Entry | undefined {
  const record = JSON.parse(bytes) as LedgerRecord;
  const isWhole =
    record.kind === "step"
      ? Array.isArray(record.failed) && record.effect.type
      : record.kind === "standing"
        ? requestOf(record.motion) && narrowestTerms(record.approvals)
        : record.kind !== "disposition" || record.steps.every(Number.isSafeInteger);
  return isWhole && record.index === index && record.chain === chain ? { index, time, bytes, leaf, record } : undefined;
}

/** One index probe for each key, whatever the planner believes about the table's size. */
export async function lookUp<Row>(
  database: Database,
  { table, column }: { table: string; column: string },
  keys: Iterable<string> | Iterable<number>,
): Promise<Row[]> {
  const wanted = [...new Set<string | number>(keys)];
  if (wanted.length === 0) return [];
  return database.query<Row>(
    `SELECT found.* FROM unnest($1::${typeof wanted[0] === "number" ? "bigint" : "text"}[]) AS wanted(key),
     LATERAL (SELECT * FROM ${table} WHERE "${column}" = wanted.key OFFSET 0) AS found`,
    [wanted],
  );
}

export async function readSummaries(
  database: Database,
  column: "id" | "first",
  keys: Iterable<string> | Iterable<number>,
): Promise<TrajectorySummary[]> {
  const rows = await lookUp<{ summary: string }>(database, { table: "trajectory_summaries", column }, keys);
  return rows.map(({ summary }) => JSON.parse(summary) as TrajectorySummary);
}

export async function readPrior(database: Database, entries: Entry[]): Promise<Prior> {
  const records = entries.map(({ record }) => record);
  const chains = records.map(({ chain }) => chain);
  const summaries = new Map((await readSummaries(database, "id", chains)).map((summary) => [summary.id, summary]));
  const continuing = records.filter(({ chain }) => summaries.has(chain));
  const requests = await readRequests(database, records);
  const fulfilled = [...continuing.flatMap(fulfilledBy).map(([awaited]) => awaited), ...requests.map(({ id }) => id)];
  const settled = records.flatMap((record) => (record.kind === "disposition" ? record.steps : []));
  const stored = [
    ...(await lookUp<ItemRow>(database, { table: "review_items", column: "awaits" }, fulfilled)),
    ...(await lookUp<ItemRow>(database, { table: "review_items", column: "index" }, settled)),
  ];
  const exceptions = await readExceptions(database, continuing, summaries);
  return { summaries, review: { stored, requests }, exceptions, callers: await readCallers(database, records) };
}

export function stepsNamedBy(record: LedgerRecord): number[] {
  return record.kind === "disposition" ? record.steps : record.kind === "reveal" ? [record.step] : [];
}

async function readCallers(database: Database, records: LedgerRecord[]): Promise<Prior["callers"]> {
  const named = records.flatMap(stepsNamedBy).filter(Number.isSafeInteger);
  const rows = await lookUp<LedgerRow>(database, { table: "records", column: "index" }, named);
  return new Map(rows.flatMap((row) => recordIn(row, isDeed)).map((deed) => [deed.index, callerOf(deed)]));
}

/** The exceptions that items await, and that a standing approval in this batch may cover. */
async function readRequests(database: Database, records: LedgerRecord[]): Promise<MotionRecord[]> {
  const owners = records.flatMap((record) => (record.kind === "standing" ? requestOf(record.motion).listed : []));
  if (owners.length === 0) return [];
  const awaited = await database.query<{ index: number }>(
    `SELECT "index" FROM exception_motions AS asked WHERE owner = ANY($1::text[])
     AND EXISTS (SELECT FROM review_items WHERE awaits = 'm' || asked."index")`,
    [owners],
  );
  const shared = records.flatMap((record) =>
    record.kind === "step" ? (indexOfMotion(record.motion ?? "") ?? []) : [],
  );
  const indexes = [...awaited.map(({ index }) => index), ...shared];
  const rows = await lookUp<LedgerRow>(database, { table: "records", column: "index" }, indexes);
  return rows.flatMap((row) =>
    recordIn(row, (one): one is MotionRecord => one.kind === "motion" && !!exceptionFactsOf(one)),
  );
}

async function readExceptions(
  database: Database,
  records: LedgerRecord[],
  summaries: Prior["summaries"],
): Promise<Prior["exceptions"]> {
  const table = "exception_motions";
  const voted = records.flatMap((record) =>
    record.kind === "vote" || record.kind === "withdrawal" ? (indexOfMotion(record.motion) ?? []) : [],
  );
  const changing = records.filter(
    (record) => (changesRoot(record) || record.kind === "expiry") && summaries.get(record.chain)!.verdicts.escalate > 0,
  );
  const stored = [
    ...(await lookUp<ExceptionRow>(database, { table, column: "index" }, voted)),
    ...(await lookUp<ExceptionRow>(
      database,
      { table, column: "trajectory" },
      changing.map(({ chain }) => chain),
    )),
  ];
  const openings = records.flatMap(({ kind, chain }) => (kind === "motion" ? (summaries.get(chain)!.task ?? []) : []));
  const rows = await lookUp<LedgerRow>(database, { table: "records", column: "index" }, openings);
  const isTask = (one: LedgerRecord): one is StepRecord => changesRoot(one) && !!rootGrantAfter(undefined, one);
  return { stored, tasks: rows.flatMap((row) => recordIn(row, isTask)) };
}

/** A row that was altered since it was projected is left out, as any other is. */
function recordIn<Found extends LedgerRecord>(row: LedgerRow, is: (record: LedgerRecord) => record is Found): Found[] {
  try {
    const record = entryOf(row)?.record;
    return record && is(record) ? [record] : [];
  } catch {
    return [];
  }
}
