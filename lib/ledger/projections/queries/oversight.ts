import type { Ledger } from "../../ledger.ts";
import { findTagged } from "../bitmap-index.ts";
import { lookUp } from "../read-batch.ts";
import { indexRangeOf, type TimeRange } from "../time-range.ts";
import type { LedgerRecord } from "../../../core/records/record.ts";
import { nextAfter, type Page, PAGE_SIZE, type Paging } from "./paging.ts";
import { recordsAt } from "../../read/parse.ts";
import { REVIEW_KINDS, type ReviewSubject } from "../review-subject.ts";

type OfKind<Kind> = LedgerRecord & { kind: Kind };
export type DispositionRecord = OfKind<"disposition">;

/**
 * Records of one kind in a range of time, newest first: `disposition`, `reveal`, `comment` and `export`, and also
 * `fork`, `motion`, `vote` and the rest. A person's note is the record's payload.
 */
export async function findRecords<Kind extends LedgerRecord["kind"]>(
  ledger: Ledger,
  { kind, ...times }: { kind: Kind } & TimeRange,
  { before, limit = PAGE_SIZE }: Paging = {},
): Promise<Page<OfKind<Kind>>> {
  const range = await indexRangeOf(ledger, times, before);
  const found = await findTagged(ledger.database, { tags: [`kind:${kind}`], ...range }, limit);
  return { rows: await recordsAt<OfKind<Kind>>(ledger, found.indexes), count: found.count, next: nextAfter(found) };
}

/** For each step's index, its dispositions, newest first: the first stands. A step that has none is absent. */
export async function dispositionsOf(ledger: Ledger, steps: number[]): Promise<Map<number, DispositionRecord[]>> {
  type Row = { step: number; record: number };
  const rows = await lookUp<Row>(ledger.database, { table: "dispositions", column: "step" }, steps);
  const records = await recordsAt<DispositionRecord>(ledger, [...new Set(rows.map(({ record }) => record))]);
  const byIndex = new Map(records.map((record) => [record.index, record]));
  const found = new Map<number, DispositionRecord[]>();
  for (const { step, record } of rows.sort((first, second) => second.record - first.record)) {
    const disposition = byIndex.get(record);
    if (disposition) found.set(step, [...(found.get(step) ?? []), disposition]);
  }
  return found;
}

const GROUPS_OF_A_KIND = 100;

/** By kind, then the largest first. */
export async function openReviewGroups(ledger: Ledger): Promise<(ReviewSubject & { id: string; open: number })[]> {
  const rows = await ledger.database.query<{ id: string; subject: string; open: number }>(
    `SELECT found.* FROM unnest($1::text[]) WITH ORDINALITY AS wanted(kind, place), LATERAL (
       SELECT id, subject, open FROM review_groups WHERE kind = wanted.kind AND open > 0
       ORDER BY kind DESC, open DESC, id DESC LIMIT ${GROUPS_OF_A_KIND}
     ) AS found ORDER BY place, open DESC, id DESC`,
    [[...REVIEW_KINDS]],
  );
  return rows.map(({ id, subject, open }) => ({ ...(JSON.parse(subject) as ReviewSubject), id, open }));
}
