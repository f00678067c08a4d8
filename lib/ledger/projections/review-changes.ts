import { channelOf } from "../../drift/channels.ts";
import type { Disposition, ForkRecord, LedgerRecord, StepRecord } from "../../core/records/record.ts";
import type { CounterChanges, Moment } from "./counters.ts";
import type { BitmapChanges } from "./bitmap-index.ts";
import { groupIdOf, type ReviewKind, reviewSubjectOf } from "./review-subject.ts";

/** `recovered`: a stale agent caught up. `decided`: the authorities voted on the escalation's motion. */
export type ReviewState = "open" | "recovered" | "decided" | Disposition;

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
export function fulfilledBy(record: LedgerRecord): string | undefined {
  if (record.kind === "vote") return record.outcome === "open" ? undefined : record.motion;
  // A step without a channel needs no state, so it does not show that its agent has caught up.
  if (record.kind !== "step" || !record.enforced || !channelOf(record.effect)) return undefined;
  return record.failed.includes("fresh") ? undefined : recoveryOf(record);
}

export class ReviewChanges {
  readonly items = new Map<number, ItemRow>();
  readonly groups = new Map<string, GroupRow>();
  readonly dispositions: { step: number; record: number }[] = [];
  readonly #known = new Map<number, ItemRow>();
  readonly #waiting = new Map<string, ItemRow[]>();
  readonly #tags: BitmapChanges;
  readonly #counters: CounterChanges;

  /** `stored` holds each earlier item that the batch may change. */
  constructor(stored: ItemRow[], tags: BitmapChanges, counters: CounterChanges) {
    this.#tags = tags;
    this.#counters = counters;
    for (const item of stored) if (!this.#known.has(item.index)) this.#remember(item);
  }

  apply(record: LedgerRecord, at: Moment): void {
    const fulfilled = fulfilledBy(record);
    if (fulfilled !== undefined) {
      const state = record.kind === "vote" ? "decided" : "recovered";
      for (const item of this.#waiting.get(fulfilled) ?? []) if (item.state === "open") this.#move(item, state, at);
      this.#waiting.delete(fulfilled);
    }
    if (record.kind === "step" || record.kind === "fork") this.#open(record, at);
    if (record.kind !== "disposition") return;
    for (const step of new Set(record.steps)) {
      this.dispositions.push({ step, record: record.index });
      const item = this.#known.get(step);
      if (item) this.#move(item, record.disposition, at);
    }
  }

  #open(record: StepRecord | ForkRecord, at: Moment): void {
    const found = reviewSubjectOf(record);
    if (!found) return;
    const [subject, { kind }, { index }] = [JSON.stringify(found), found, record];
    const item: ItemRow = { index, group_id: groupIdOf(subject), kind, state: "open", awaits: awaitedBy(record) };
    this.#groupOf(item).subject = subject;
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
