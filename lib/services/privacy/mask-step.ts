import { complete, type Work } from "../../extract/labels/pace.ts";
import type { Json } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { TaskLabel } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import type { Match } from "../../extract/labels/spans.ts";
import { Masker, type MaskOptions } from "./mask-text.ts";
import type { Secrets } from "./collect-secrets.ts";

export interface MaskedAction {
  action: Action;
  /** The labels that hide some of it. */
  masked: string[];
  isCut: boolean;
}

/** Ids and settings that the record shows anyway. The gate refuses a labelled value in them. */
const STRUCTURE = new Set(["type", "to", "of", "ok", "utility", "uses", "expires", "source"]);

/** The lists of an effect that hold ids and codes. Any other may hold the agent's text. */
const NAMES_ONLY = new Set(["tell", "labels", "flows", "uncertain", "masked", "maskedVerbs"]);

export function maskerFor(secrets: Secrets, { effect }: StepRecord, options: MaskOptions = {}): Masker {
  const blanket = effect.labels?.filter((label) => secrets.forgotten.has(label));
  return new Masker(secrets, { ...options, blanket, isThorough: effect.labels !== undefined });
}

/** The action alone: without the payload's salt, nonce or inherited labels. */
export function* maskAction(
  secrets: Secrets,
  { step, payload }: { step: StepRecord; payload: StepPayload },
  options: MaskOptions = {},
): Work<MaskedAction> {
  const masker = maskerFor(secrets, step, options);
  const fields: [string, unknown][] = [];
  for (const [name, value] of Object.entries(payload.action) as [string, Json][]) {
    if (STRUCTURE.has(name)) fields.push([name, value]);
    else if (name === "labels") fields.push([name, yield* maskLabels(masker, value as Record<string, TaskLabel>)]);
    else if (name !== "content" || typeof value !== "string") fields.push([name, yield* masker.json(value)]);
    else fields.push([name, yield* masker.text(value, labelledByOrigin(secrets, step, payload))]);
  }
  return { action: Object.fromEntries(fields) as Action, masked: [...masker.masked].sort(), isCut: masker.isCut };
}

export function labelledByOrigin(secrets: Secrets, { index, effect }: StepRecord, payload: StepPayload): Match[] {
  const { action, redactions = [] } = payload;
  const paths = action.type.startsWith("file.")
    ? [effect.read, effect.write, effect.delete].flatMap((all) => all ?? [])
    : [];
  const wholly = secrets.labelsOfPaths(paths).map((label) => ({ label, start: 0, end: Infinity }));
  return [...wholly, ...redactions, ...secrets.fromFiles(index)];
}

/** A label's own values are hidden as such, whether or not a search would find them. */
function* maskLabels(masker: Masker, labels: Record<string, TaskLabel>): Work<Record<string, TaskLabel>> {
  const entries: [string, TaskLabel][] = [];
  for (const [label, definition] of Object.entries(labels)) {
    const shown = { ...definition };
    for (const field of ["values", "facts", "patterns", "paths"] as const) {
      const known = field === "paths" ? [] : [{ label, start: 0, end: Infinity }];
      const items: string[] = [];
      for (const item of definition[field] ?? []) items.push(yield* masker.text(String(item), known));
      if (definition[field]) shown[field] = items;
    }
    entries.push([label, shown]);
  }
  return Object.fromEntries(entries);
}

/** A record holds no value that was labelled when it was written, but a label may have come later. */
export function maskRecord(secrets: Secrets, step: StepRecord): StepRecord {
  const masker = new Masker(secrets);
  const mask = <Value>(value: Value): Value => complete(masker.json(value as Json)) as Value;
  const effect = { ...step.effect };
  for (const [name, value] of Object.entries(effect)) {
    if (Array.isArray(value) && !NAMES_ONLY.has(name)) Object.assign(effect, { [name]: mask(value) });
  }
  if (effect.args) effect.args = mask(effect.args);
  if (effect.flows) effect.flows = effect.flows.map(({ label, to }) => ({ label, to: mask(to) }));
  const shown = { ...step, effect };
  for (const list of ["findings", "waived"] as const) {
    shown[list] &&= shown[list].map((finding) => ({
      ...finding,
      ...(finding.entry !== undefined && { entry: mask(finding.entry) }),
      ...(finding.audience !== undefined && { audience: mask(finding.audience) }),
    }));
  }
  shown.terms &&= { ...shown.terms };
  for (const field of ["key", "group", "project", "scope", "reserved", "permits", "rules"] as const) {
    if (shown.terms?.[field] !== undefined) Object.assign(shown.terms, { [field]: mask(shown.terms[field]) });
  }
  return masker.masked.size === 0 ? step : shown;
}
