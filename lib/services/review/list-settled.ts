import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { type ReviewSubject, reviewSubjectOf } from "../../ledger/projections/review-subject.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { Disposition, ForkRecord, StepRecord } from "../../core/records/record.ts";
import { type Credited, creditOf } from "../people/names.ts";
import { maskedSteps } from "../privacy/mask-record.ts";
import { maskedWords } from "../privacy/mask-words.ts";
import { type DispositionRecord, dispositionsOf, findRecords } from "../../ledger/projections/queries/oversight.ts";
import type { Listing } from "./list-activity.ts";
import { recordsAt } from "../../ledger/read/parse.ts";

const PAGE = 30;

export interface SettledRow extends Credited {
  index: number;
  time: string;
  person?: string;
  disposition: Disposition;
  note?: string;
  count: number;
  /** Its newest step, what that step's group is about, and whether a later disposition names that step. */
  newest: number;
  trajectory?: string;
  subject?: ReviewSubject;
  isReplaced: boolean;
}

async function maskedNotes(ledger: Ledger, records: DispositionRecord[]): Promise<Map<number, string>> {
  const payloads = await ledger.store.payloads<TextPayload<string>>(records.map(({ index }) => index));
  const notes = new Map<number, string>();
  for (const { index, steps } of records) {
    const text = payloads.get(index)?.text;
    if (typeof text !== "string") continue;
    notes.set(index, await maskedWords(ledger, text, { index, trajectories: await ledger.store.chainsAt(steps) }));
  }
  return notes;
}

/** Dispositions, newest first. */
export async function listSettled(ledger: Ledger, { before }: { before?: number }): Promise<Listing<SettledRow>> {
  const progress = await caughtUp(ledger);
  const page = await findRecords(ledger, { kind: "disposition" }, { before, limit: PAGE });
  const newests = page.rows.map(({ steps }) => steps.at(-1) ?? 0);
  const steps = new Map((await recordsAt<StepRecord | ForkRecord>(ledger, newests)).map((step) => [step.index, step]));
  const judged = [...steps.values()].filter((step) => step.kind === "step");
  for (const step of await maskedSteps(ledger, judged)) steps.set(step.index, step);
  const notes = await maskedNotes(
    ledger,
    page.rows.filter(({ text }) => text !== undefined),
  );
  const histories = await dispositionsOf(ledger, newests);
  const rows = page.rows.map(({ index, time, person, disposition, steps: { length: count } }, position) => {
    const newest = newests[position]!;
    const step = steps.get(newest);
    return {
      ...{ index, time, person, disposition, count, newest, trajectory: step?.chain },
      ...creditOf(ledger.head.governance, { person, index }),
      note: notes.get(index),
      subject: step && reviewSubjectOf(step),
      isReplaced: histories.get(newest)?.[0]?.index !== index,
    };
  });
  return { ...page, rows, total: page.count, progress };
}
