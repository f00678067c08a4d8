import { notesHash } from "./payloads.ts";
import { saltedHash } from "../core/transitions/seal.ts";
import { proposeStep, type State } from "../core/transitions/steps.ts";
import { redact } from "../extract/labels/redact.ts";
import { labelsHeldBack } from "../core/checks/apply-step.ts";
import type { InheritedLabels, StepPayload } from "../core/records/payload.ts";
import type { Place, StepRecord } from "../core/records/record.ts";
import type { Action } from "../core/records/step.ts";
import { withMaskingNoted } from "./masked-rules.ts";
import type { Prepared } from "./prepare.ts";

export interface Judged {
  record: StepRecord;
  payload?: StepPayload;
}

/** The quick part of a step's way: its record at `place`, and the payload to store beside it. It changes nothing. */
export function judge(state: State, prepared: Prepared, place: Place): Judged {
  const { facts, unmasked, matches } = prepared;
  const record = proposeStep(state, unmasked ? withMaskingNoted(state, facts, unmasked, place.time) : facts, place);
  if (!prepared.payload) return { record };
  const payload = matches.length === 0 ? prepared.payload : withNotes(prepared.payload, prepared, record);
  const notes = notesHash(payload);
  if (notes !== undefined) record.notes = notes;
  if (record.verdict === "redact" && record.enforced) {
    record.passed = saltedHash(payload.salt, { ...payload.action, content: redactedContent(payload) });
  }
  return { record, payload };
}

/** Notes what was redacted, and what a memory entry brings its readers. */
function withNotes(bare: StepPayload, prepared: Prepared, record: StepRecord): StepPayload {
  const payload = { ...bare };
  const heldBack = labelsHeldBack(record);
  if (record.verdict === "redact") payload.redactions = prepared.matches.filter(({ label }) => heldBack.has(label));
  if (payload.action.type === "memory.write") {
    payload.brings = broughtBy(payload.action, prepared, record.enforced ? heldBack : new Set());
  }
  return payload;
}

export function redactedContent({ action, redactions }: StepPayload): string | undefined {
  return redactions && "content" in action ? redact(action.content ?? "", redactions) : undefined;
}

function broughtBy(
  write: Action & { type: "memory.write" },
  { matches, labels: book }: Prepared,
  removed: Set<string>,
): InheritedLabels {
  const kept = matches.filter(({ label }) => !removed.has(label));
  const names = new Set(kept.map(({ label }) => label));
  const labels = book.own.filter(({ name }) => names.has(name));
  // Values and facts are found again by their label. A file's text can only be found by having seen it.
  const selfFinding = new Set(labels.filter(({ paths }) => !paths?.length).map(({ name }) => name));
  const sources = kept
    .filter(({ label }) => !selfFinding.has(label))
    .map(({ label, start, end }) => ({ label, text: write.content.slice(start, end) }));
  return { labels, sources };
}
