import type { Ledger } from "../../ledger.ts";
import { findTagged } from "../bitmap-index.ts";
import { seesAgent, seesTime } from "../../sight/sight.ts";
import { indexesInSight, inSight, rangeInSight, withinPeriod } from "../in-sight.ts";
import { lookUp, stepsNamedBy } from "../read-batch.ts";
import { tallyInSight } from "./counters-in-sight.ts";
import { indexRangeOf, type TimeRange } from "../time-range.ts";
import type { LedgerRecord } from "../../../core/records/record.ts";
import { nextAfter, type Page, PAGE_SIZE, type Paging } from "./paging.ts";
import { recordsAt } from "../../read/parse.ts";
import { REVIEW_KINDS, type StoredSubject } from "../review-subject.ts";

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
  const among = kind === "disposition" || kind === "reveal" ? await overseenInSight(ledger) : undefined;
  const narrow = kind === "step" || kind === "fork" ? inSight : withinPeriod;
  const selection = await narrow(ledger, { tags: [`kind:${kind}`], among, ...range });
  const found = await findTagged(ledger.database, selection, limit);
  const rows = await oversightInSight(ledger, await recordsAt<OfKind<Kind>>(ledger, found.indexes));
  return { rows, count: found.count, next: nextAfter(found) };
}

/** The dispositions and reveals that name a step of the viewer's agents from the start of their period on. */
async function overseenInSight(ledger: Ledger): Promise<number[] | undefined> {
  if (!ledger.sight) return undefined;
  const { agents } = ledger.sight;
  const rows = await ledger.database.query<{ record: number }>(
    "SELECT DISTINCT record FROM oversight_callers WHERE ($1::text[] IS NULL OR caller = ANY($1)) AND newest >= $2",
    [agents ? [...agents] : null, (await rangeInSight(ledger)).from],
  );
  return rows.map(({ record }) => record);
}

/**
 * Leaves out the dispositions and reveals that are out of sight, and cuts a disposition to its steps in sight. One that
 * is also about another team's steps loses its `text`, since the note may describe them: show no note without that.
 */
export async function oversightInSight<Kind extends LedgerRecord>(ledger: Ledger, records: Kind[]): Promise<Kind[]> {
  const { sight } = ledger;
  if (!sight) return records;
  const seen = new Set(await indexesInSight(ledger, records.flatMap(stepsNamedBy)));
  const callers = await lookUp<{ record: number; caller: string }>(
    ledger.database,
    { table: "oversight_callers", column: "record" },
    records.map(({ index }) => index),
  );
  const isOursAlone = new Map<number, boolean>();
  for (const { record, caller } of callers) {
    isOursAlone.set(record, seesAgent(sight, caller) && isOursAlone.get(record) !== false);
  }
  return records.flatMap((record): Kind[] => {
    if (record.kind !== "disposition" && record.kind !== "reveal") return [record];
    const steps = stepsNamedBy(record).filter((step) => seen.has(step));
    if (steps.length === 0 || !seesTime(sight, record)) return [];
    if (record.kind === "reveal") return [record];
    return [{ ...record, steps, text: isOursAlone.get(record.index) ? record.text : undefined }];
  });
}

/** For each step's index, its dispositions, newest first: the first stands. A step that has none is absent. */
export async function dispositionsOf(ledger: Ledger, steps: number[]): Promise<Map<number, DispositionRecord[]>> {
  type Row = { step: number; record: number };
  const rows = await lookUp<Row>(ledger.database, { table: "dispositions", column: "step" }, steps);
  const stored = await recordsAt<DispositionRecord>(ledger, [...new Set(rows.map(({ record }) => record))]);
  const records = await oversightInSight(ledger, stored);
  const byIndex = new Map(records.map((record) => [record.index, record]));
  const found = new Map<number, DispositionRecord[]>();
  for (const { step, record } of rows.sort((first, second) => second.record - first.record)) {
    const disposition = byIndex.get(record);
    if (disposition) found.set(step, [...(found.get(step) ?? []), disposition]);
  }
  return found;
}

const GROUPS_OF_A_KIND = 100;

export type OpenGroup = StoredSubject & { id: string; open: number };

async function openGroupsInSight(ledger: Ledger): Promise<OpenGroup[]> {
  const rows = await ledger.database.query<{ id: string; subject: string }>(
    "SELECT id, subject FROM review_groups WHERE open > 0 ORDER BY id DESC",
  );
  const tallies = await tallyInSight(
    ledger,
    rows.map(({ id }) => ({ name: id, tags: [`group:${id}`, "review:open"] })),
  );
  const groups = rows
    .filter(({ id }) => tallies.has(id))
    .map(({ id, subject }) => ({ ...(JSON.parse(subject) as StoredSubject), id, open: tallies.get(id)!.count }))
    .sort((first, second) => second.open - first.open);
  return REVIEW_KINDS.flatMap((kind) => groups.filter((group) => group.kind === kind).slice(0, GROUPS_OF_A_KIND));
}

/** By kind, then the largest first. */
export async function openReviewGroups(ledger: Ledger): Promise<OpenGroup[]> {
  if (ledger.sight) return openGroupsInSight(ledger);
  const rows = await ledger.database.query<{ id: string; subject: string; open: number }>(
    `SELECT found.* FROM unnest($1::text[]) WITH ORDINALITY AS wanted(kind, place), LATERAL (
       SELECT id, subject, open FROM review_groups WHERE kind = wanted.kind AND open > 0
       ORDER BY kind DESC, open DESC, id DESC LIMIT ${GROUPS_OF_A_KIND}
     ) AS found ORDER BY place, open DESC, id DESC`,
    [[...REVIEW_KINDS]],
  );
  return rows.map(({ id, subject, open }) => ({ ...(JSON.parse(subject) as StoredSubject), id, open }));
}

/** The groups of these items, by index. */
export async function groupKeysOf({ database }: Ledger, items: number[]): Promise<Map<number, string>> {
  type Row = { index: number; group_id: string };
  const rows = await lookUp<Row>(database, { table: "review_items", column: "index" }, items);
  return new Map(rows.map(({ index, group_id: key }) => [index, key]));
}

/** People know a group by the index of its first item. */
export async function groupNamed(ledger: Ledger, name: string): Promise<(StoredSubject & { id: string }) | undefined> {
  const [id] = /^[1-9]\d{0,14}$/.test(name) ? (await groupKeysOf(ledger, [Number(name)])).values() : [];
  const row = id && (await ledger.database.prisma.reviewGroup.findUnique({ where: { id } }));
  const subject = row ? (JSON.parse(row.subject) as StoredSubject) : undefined;
  return subject?.first === Number(name) ? { ...subject, id: id! } : undefined;
}

/** For a filter. A name that is no group's gives a key that no item has. */
export async function groupKeyOf(ledger: Ledger, name: string): Promise<string> {
  return (await groupNamed(ledger, name))?.id ?? "";
}
