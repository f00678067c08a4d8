import { notesHash } from "./payloads.ts";
import { likenessOf } from "../core/transitions/likeness.ts";
import { checkInputOf, proposeStep, type State } from "../core/transitions/steps.ts";
import { redact } from "../extract/labels/redact.ts";
import { labelsHeldBack } from "../core/checks/apply-step.ts";
import type { InheritedLabels, LabelledSpan, StepPayload } from "../core/records/payload.ts";
import type { Place, StepFacts, StepRecord } from "../core/records/record.ts";
import type { Action } from "../core/records/step.ts";
import type { Prepared } from "./prepare.ts";
import { hashAction, saltingOf } from "./salts.ts";
import { unmaskedTrajectory } from "./with-subject.ts";
import type { Context } from "../core/checks/context.ts";
import { contextOf, scopeAndFlow } from "../core/checks/decide.ts";
import { canonicalJson } from "../core/crypto/canonical.ts";
import type { Finding } from "../core/records/decision.ts";
import { defined } from "../core/records/json.ts";
import { changeAudience, type SubjectMask } from "../extract/subject-mask.ts";
import { evaluateRules, maskedName } from "../core/checks/rule-outcomes.ts";
import type { Effect, RealOutcome } from "../core/records/effect.ts";
import { VERBS } from "../core/records/scope.ts";
import { compileLabels } from "../extract/labels/matcher.ts";
import type { NamedLabel } from "../extract/trajectory-labels.ts";

export interface Judged {
  record: StepRecord;
  payload?: StepPayload;
}

/** Decides a prepared step. Gives its record at `place`, and the payload to store beside it. It changes nothing. */
export function judge(state: State, prepared: Prepared, place: Place): Judged {
  const { facts, unmasked, withSubject, matches } = prepared;
  const noted = unmasked || withSubject ? withMaskingNoted(state, prepared, place.time) : facts;
  const first = proposeStep(state, noted, place);
  const likeness = likenessFor(state, first, prepared.payload);
  const record = likeness === undefined ? first : proposeStep(state, { ...noted, likeness }, place);
  if (!prepared.payload) return { record };
  const payload = matches.length === 0 ? prepared.payload : withNotes(state, prepared.payload, prepared, record);
  const notes = notesHash(payload);
  if (notes !== undefined) record.notes = notes;
  if (record.verdict === "redact" && record.enforced) {
    const redacted = { ...payload.action, content: redactedContent(payload) } as Action;
    record.passed = hashAction(saltingOf(payload), redacted).hash;
  }
  return { record, payload };
}

/** Only for a step that needs an approval, so that no other pays for a second hash. */
function likenessFor({ governance }: State, record: StepRecord, payload: StepPayload | undefined): string | undefined {
  const { enforced, waived, findings, effect } = record;
  const isAsking = enforced && (waived ?? findings)?.some(({ verdict }) => verdict === "escalate");
  if (!isAsking || !payload || !("workspace" in payload.action) || !governance.semantics.approvers) return undefined;
  return likenessOf(payload.salt, payload.action, effect);
}

/** Adds what was redacted, and the labels that a memory entry's readers inherit. */
function withNotes({ trajectory }: State, bare: StepPayload, prepared: Prepared, record: StepRecord): StepPayload {
  const payload = { ...bare };
  const heldBack = labelsHeldBack(record);
  if (record.verdict === "redact") payload.redactions = prepared.matches.filter(({ label }) => heldBack.has(label));
  if (payload.action.type === "memory.write") {
    const { content } = payload.action;
    const { labels, sources } = inheritedLabelsOf(payload.action, prepared, record.enforced ? heldBack : new Set());
    // A task's own labels come first in the book.
    const own = new Set(Object.keys(trajectory.task?.step.terms?.labels ?? {}));
    payload.brings = {
      labels: labels.map((label) => (own.delete(label.name) ? label : narrowedTo(label, content, prepared.matches))),
      sources,
    };
  }
  return payload;
}

/** Another trajectory's values are passed on only where the entry holds them, since a copy outlives their erasure. */
function narrowedTo(label: NamedLabel, content: string, matches: readonly LabelledSpan[]): NamedLabel {
  const { name, values = [], facts = [] } = label;
  if (values.length + facts.length < 2) return label;
  const stretches = matches.flatMap((match) => (match.label === name ? content.slice(match.start, match.end) : []));
  const each = compileLabels([
    ...values.map((value, at) => ({ name: `v${at}`, values: [value] })),
    ...facts.map((fact, at) => ({ name: `f${at}`, facts: [fact] })),
  ]);
  const held = new Set(each.find([...new Set(stretches)].join("\n\n")).map((match) => match.label));
  // It was found by its pattern, or only in its context. The next reader must still be stopped.
  if (held.size === 0) return label;
  return {
    ...label,
    values: values.filter((_, at) => held.has(`v${at}`)),
    facts: facts.filter((_, at) => held.has(`f${at}`)),
  };
}

export function redactedContent({ action, redactions }: StepPayload): string | undefined {
  return redactions && "content" in action ? redact(action.content ?? "", redactions) : undefined;
}

function inheritedLabelsOf(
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

/** A rule whose outcome on the real effect differs from its outcome on the masked one. */
interface MaskingDifference {
  name: string;
  real: RealOutcome;
  seen: RealOutcome;
}

/** Adds what a verifier needs to reach the real verdict from the masked effect. It adds no labelled value. */
function withMaskingNoted(state: State, { facts, unmasked, withSubject }: Prepared, time: string): StepFacts {
  const contextFor = (at: State, step: StepFacts): Context => contextOf(checkInputOf(at, step, time), step);
  const seen = contextFor(state, facts);
  const real = withSubject
    ? contextFor(
        { ...state, trajectory: unmaskedTrajectory(state.trajectory, withSubject.mask) },
        { ...facts, effect: withSubject.effect, terms: withSubject.terms },
      )
    : seen;
  const differences = maskingDifferences(outcomesOn(real, unmasked), outcomesOn(seen));
  const effect = { ...facts.effect };
  if (state.governance.semantics.seesThroughMasks) {
    // `extract` gives both effects the same list where it masked nothing.
    const verbs = VERBS.filter((verb) => unmasked && real.step.effect[verb] !== unmasked[verb]);
    if (verbs.length > 0) effect.maskedVerbs = verbs;
    if (differences.length > 0)
      effect.realOutcomes = Object.fromEntries(differences.map(({ name, real }) => [name, real]));
  } else {
    const masked = differences.filter(isWeakened).map(({ name }) => name);
    if (masked.length > 0) effect.masked = masked;
  }
  if (withSubject) {
    const findings = scopeAndFlow(real).map((finding) => maskFinding(finding, withSubject.mask));
    if (canonicalJson(findings) !== canonicalJson(scopeAndFlow(seen))) effect.realFindings = findings;
  }
  return { ...facts, effect };
}

function maskFinding(finding: Finding, { mask }: SubjectMask): Finding {
  const { verb, entry, audience } = finding;
  return defined({
    ...finding,
    entry: entry && (verb === "tell" ? changeAudience(entry, mask) : mask(entry)),
    audience: audience && changeAudience(audience, mask),
  });
}

function outcomesOn(context: Context, effect: Effect = context.step.effect): Map<string, RealOutcome> {
  return new Map(evaluateRules(context, effect).map((one) => [maskedName(one), one.outcome]));
}

function maskingDifferences(real: Map<string, RealOutcome>, seen: Map<string, RealOutcome>): MaskingDifference[] {
  return [...new Set([...real.keys(), ...seen.keys()])]
    .sort()
    .map((name): MaskingDifference => ({ name, real: real.get(name) ?? "none", seen: seen.get(name) ?? "none" }))
    .filter((rule) => rule.real !== rule.seen);
}

/** Masking took away its objection, or made it a permit. */
function isWeakened({ real, seen }: MaskingDifference): boolean {
  return (seen === "none" && real !== "permits") || (real === "none" && seen === "permits");
}
