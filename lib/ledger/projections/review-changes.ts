import { approvalFrom } from "../../core/governance/standing.ts";
import { isWithinTerms } from "../../core/transitions/standing.ts";
import { channelOf } from "../../drift/channels.ts";
import type { Disposition, ForkRecord, LedgerRecord, MotionRecord, StepRecord } from "../../core/records/record.ts";
import type { CounterChanges, Moment } from "./counters.ts";
import type { BitmapChanges } from "./bitmap-index.ts";
import { groupIdOf, type ReviewKind, reviewSubjectOf, type StoredSubject } from "./review-subject.ts";

/** `recovered`: a stale agent caught up. `decided`: people voted on the escalation's motion, or approved its kind ahead. */
export type ReviewState = "open" | "recovered" | "decided" | "withdrawn" | Disposition;

export interface ItemRow {
  index: number;
  group_id: string;
  kind: ReviewKind;
  state: ReviewState;
  /** What would close it without a reviewer. */
  awaits: string | null;
}

interface GroupRow {
  id: string;
  kind: ReviewKind;
  subject: string;
  open: number;
}

function recoveryOf({ chain, agent }: StepRecord): string {
  return `${chain} ${agent}`;
}

function awaitedBy(record: StepRecord | ForkRecord): string | null {
  if (record.kind === "fork" || !record.enforced) return null;
  return record.motion ?? (record.failed.length === 1 && record.failed[0] === "fresh" ? recoveryOf(record) : null);
}

/** What this record brings about, of the things that an item may await. */
export function fulfilledBy(record: LedgerRecord): [awaited: string, state: ReviewState][] {
  if (record.kind === "vote") return record.outcome === "open" ? [] : [[record.motion, "decided"]];
  if (record.kind === "withdrawal") return [[record.motion, "withdrawn"]];
  if (record.kind !== "step" || !record.enforced) return [];
  const fulfilled: [string, ReviewState][] = [];
  // An agent that learns of an approval by escalating again does so after the vote.
  if (record.waived && !record.standing && record.exception) fulfilled.push([record.exception, "decided"]);
  // A step without a channel needs no state, so it does not show that its agent has caught up.
  if (channelOf(record.effect) && !record.failed.includes("fresh")) fulfilled.push([recoveryOf(record), "recovered"]);
  return fulfilled;
}

export class ReviewChanges {
  readonly items = new Map<number, ItemRow>();
  readonly groups = new Map<string, GroupRow>();
  readonly dispositions: { step: number; record: number }[] = [];
  readonly #known = new Map<number, ItemRow>();
  readonly #waiting = new Map<string, ItemRow[]>();
  readonly #requests: MotionRecord[];
  readonly #tags: BitmapChanges;
  readonly #counters: CounterChanges;

  /** `stored` holds each earlier item that the batch may change, and `requests` each exception that it may cover. */
  constructor(
    { stored, requests }: { stored: ItemRow[]; requests: MotionRecord[] },
    tags: BitmapChanges,
    counters: CounterChanges,
  ) {
    this.#requests = [...requests];
    this.#tags = tags;
    this.#counters = counters;
    for (const item of stored) if (!this.#known.has(item.index)) this.#remember(item);
  }

  apply(record: LedgerRecord, at: Moment): void {
    for (const [awaited, state] of fulfilledBy(record)) this.#fulfil(awaited, state, at);
    if (record.kind === "motion" && record.body.kind === "exception") this.#requests.push(record);
    if (record.kind === "standing") {
      const approval = approvalFrom(record);
      for (const one of this.#requests) if (isWithinTerms(one, approval)) this.#fulfil(one.id, "decided", at);
    }
    if (record.kind === "step" || record.kind === "fork") this.#open(record, at);
    if (record.kind !== "disposition") return;
    for (const step of new Set(record.steps)) {
      this.dispositions.push({ step, record: record.index });
      const item = this.#known.get(step);
      if (item) this.#move(item, record.disposition, at);
    }
  }

  #fulfil(awaited: string, state: ReviewState, at: Moment): void {
    for (const item of this.#waiting.get(awaited) ?? []) if (item.state === "open") this.#move(item, state, at);
    this.#waiting.delete(awaited);
  }

  #open(record: StepRecord | ForkRecord, at: Moment): void {
    const found = reviewSubjectOf(record);
    if (!found) return;
    const [subject, { kind }, { index }] = [JSON.stringify(found), found, record];
    const item: ItemRow = { index, group_id: groupIdOf(subject), kind, state: "open", awaits: awaitedBy(record) };
    this.#groupOf(item).subject ||= JSON.stringify({ ...found, first: index } satisfies StoredSubject);
    this.#tags.toggle(`group:${item.group_id}`, index);
    this.#tags.toggle(`queue:${kind}`, index);
    this.#count(item, at, 1);
    this.#remember(item);
    this.items.set(index, item);
  }

  #move(item: ItemRow, state: ReviewState, at: Moment): void {
    this.#count(item, at, -1);
    Object.assign(item, { state, awaits: null });
    this.#count(item, at, 1);
    this.items.set(item.index, item);
  }

  #count(item: ItemRow, at: Moment, amount: 1 | -1): void {
    this.#tags.toggle(`review:${item.state}`, item.index);
    this.#counters.add(`review.${item.state}:${item.kind}`, at, amount);
    if (item.state === "open") this.#groupOf(item).open += amount;
  }

  /** A group that is stored already keeps its subject, so none is needed here. */
  #groupOf({ group_id: id, kind }: ItemRow): GroupRow {
    if (!this.groups.has(id)) this.groups.set(id, { id, kind, subject: "", open: 0 });
    return this.groups.get(id)!;
  }

  #remember(item: ItemRow): void {
    this.#known.set(item.index, item);
    if (item.awaits === null) return;
    if (!this.#waiting.has(item.awaits)) this.#waiting.set(item.awaits, []);
    this.#waiting.get(item.awaits)!.push(item);
  }
}
