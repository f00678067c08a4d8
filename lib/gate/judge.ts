import { notesHash } from "../engine/payloads.ts";
import { saltedHash } from "../engine/seal.ts";
import { proposeStep, situationOf, type State } from "../engine/steps.ts";
import { redact } from "../extract/labels/redact.ts";
import { labelsHeldBack } from "../kernel/apply-step.ts";
import { contextOf } from "../kernel/decide.ts";
import { evaluateRules, maskedName, type Outcome } from "../kernel/rule-outcomes.ts";
import type { Effect } from "../records/effect.ts";
import type { BroughtLabels, StepPayload } from "../records/payload.ts";
import type { Place, StepFacts, StepRecord } from "../records/record.ts";
import type { Action } from "../records/step.ts";
import type { Prepared } from "./prepare.ts";

export interface Judged {
  record: StepRecord;
  payload?: StepPayload;
}

/** The quick part of a step's way: its record at `place`, and the payload to store beside it. It changes nothing. */
export function judge(state: State, prepared: Prepared, place: Place): Judged {
  const { facts, unmasked, matches } = prepared;
  const masked = unmasked ? rulesFooledByMasking(state, facts, unmasked, place.time) : [];
  const record = proposeStep(
    state,
    masked.length > 0 ? { ...facts, effect: { ...facts.effect, masked } } : facts,
    place,
  );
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

/** The rules that object to the real effect but not to the masked one, and the permits that only masking meets. */
function rulesFooledByMasking(state: State, facts: StepFacts, unmasked: Effect, time: string): string[] {
  const context = contextOf(situationOf(state, facts, time), facts);
  const [real, seen] = [evaluateRules(context, unmasked), evaluateRules(context, facts.effect)];
  const onlyIn = (these: Outcome[], others: Outcome[]): Outcome[] =>
    these.filter((outcome) => !others.some((other) => maskedName(other) === maskedName(outcome)));
  const hidden = onlyIn(real, seen).filter(({ outcome }) => outcome !== "permits");
  const gained = onlyIn(seen, real).filter(({ outcome }) => outcome === "permits");
  return [...hidden, ...gained].map(maskedName).sort();
}

function broughtBy(
  write: Action & { type: "memory.write" },
  { matches, labels: book }: Prepared,
  removed: Set<string>,
): BroughtLabels {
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
