import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { Disposition, OversightRecord, StepRecord } from "../../core/records/record.ts";
import { type MaskedContent, maskedContent } from "../privacy/mask-content.ts";
import { maskedWords } from "../privacy/mask-words.ts";
import { type Credited, creditOf } from "../people/names.ts";
import { parseObject, readPayloads } from "../../ledger/read/parse.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { oversightRowsOf } from "../../ledger/read/scans.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { oversightInSight } from "../../ledger/projections/queries/oversight.ts";

export type OversightEntry = { index: number; time: string; person?: string; note?: string } & Credited &
  ({ kind: "reveal"; label: string } | { kind: "disposition"; disposition: Disposition; others: number });

/** The reveals and dispositions of a step, the latest first. */
export async function oversightOf(ledger: Ledger, step: StepRecord): Promise<OversightEntry[]> {
  const rows = await oversightRowsOf(ledger, step.index);
  const stored = rows.flatMap(({ bytes }) => (parseObject(bytes) as OversightRecord | undefined) ?? []);
  if (ledger.sight) await caughtUp(ledger);
  const records = await oversightInSight(ledger, stored);
  const notes = await readPayloads<TextPayload<string>>(
    ledger,
    records.flatMap(({ index, text }) => (text === undefined ? [] : index)),
  );
  const entries: OversightEntry[] = [];
  for (const record of records) {
    const { index, time, person } = record;
    const act = { index, time, person, ...creditOf(ledger.head.governance, record) };
    const text = notes.get(index)?.text;
    const note =
      text && (await maskedWords(ledger, text, { index, trajectories: await chainsNamedBy(ledger, record, step) }));
    if (record.kind === "reveal") entries.push({ ...act, note, kind: "reveal", label: record.label });
    if (record.kind !== "disposition") continue;
    const { kind, disposition, steps } = record;
    entries.push({ ...act, note, kind, disposition, others: steps.length - 1 });
  }
  return entries;
}

/** A note on a group of steps may quote any of their trajectories. */
async function chainsNamedBy({ store }: Ledger, record: OversightRecord, { chain }: StepRecord): Promise<string[]> {
  return record.kind === "disposition" && record.steps.length !== 1 ? store.chainsAt(record.steps) : [chain];
}

export interface Reveal {
  step: StepRecord;
  label: string;
  reason: string;
  /** Whom the caller has authenticated, and found to be a reviewer. */
  person: string;
  limit?: number;
}

/**
 * The step's content with one label's text left visible. Where other labels cover that text too, each gets a record of
 * its own. Nothing is given until they are on disk, and nothing is recorded unless something will be shown.
 */
export async function revealLabel(
  ledger: Ledger,
  { step, label, reason, person, limit }: Reveal,
): Promise<MaskedContent> {
  const content = await maskedContent(ledger, step, { limit, reveal: label });
  if (content.state !== "shown") throw new HoldfastError("conflict", `This step's content was ${content.state}.`);
  if (!content.revealed?.includes(label))
    throw new HoldfastError("invalid", "This step holds no masked value of that label.");
  await recordReveals(ledger, { step, labels: content.revealed, reason, person });
  return content;
}

export async function recordReveals(
  ledger: Ledger,
  { step, labels, reason, person }: Pick<Reveal, "step" | "reason" | "person"> & { labels: string[] },
): Promise<void> {
  if (reason.trim() === "") throw new HoldfastError("invalid", "A reveal needs a reason.");
  const acts = labels.map((label) => ({ kind: "reveal", step: step.index, label }) as const);
  await Promise.all(acts.map((act) => recordOversight(ledger, { act, person, note: reason })));
}
