import type { Work } from "../../extract/labels/pace.ts";
import type { Json } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { TaskLabel } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import type { Match } from "../../extract/labels/spans.ts";
import { SUBJECT_LABEL } from "../../extract/subject.ts";
import { Masker, type MaskOptions } from "./mask-text.ts";
import type { Secrets } from "./collect-secrets.ts";

export interface MaskedAction {
  action: Action;
  /** The labels that hide some of it. */
  masked: string[];
  /** After a reveal: the labels of which some text is shown. */
  revealed?: string[];
  isCut: boolean;
}

/** Ids and settings that the record shows anyway. The gate refuses a labelled value in them. */
const STRUCTURE = new Set(["type", "to", "of", "ok", "utility", "uses", "expires", "source"]);

const WHOLE_SUBJECT = { label: SUBJECT_LABEL, start: 0, end: Infinity };

export function maskerFor(secrets: Secrets, { index, effect }: StepRecord, options: MaskOptions = {}): Masker {
  const carried = effect.labels?.filter((label) => secrets.forgotten.has(label)) ?? [];
  const blanket = [...new Set([...carried, ...secrets.forgottenAt(index)])];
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
    if (STRUCTURE.has(name) && !(name === "to" && step.effect.maskedSubject)) fields.push([name, value]);
    else if (name === "subject") fields.push([name, yield* masker.text(String(value), [WHOLE_SUBJECT])]);
    else if (name === "labels") fields.push([name, yield* maskLabels(masker, value as Record<string, TaskLabel>)]);
    else if (name !== "content" || typeof value !== "string") fields.push([name, yield* masker.json(value)]);
    else fields.push([name, yield* masker.text(value, labelledByOrigin(secrets, step, payload))]);
  }
  const shown = {
    action: Object.fromEntries(fields) as Action,
    masked: [...masker.masked].sort(),
    isCut: masker.isCut,
  };
  return options.reveal === undefined ? shown : { ...shown, revealed: [...masker.revealed].sort() };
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
