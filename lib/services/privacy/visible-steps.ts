// A draft's rules and labels are questions that its author chooses. They are put only to what this file gives, which is
// what the pages show. So two ledgers that differ only in a labelled value answer every draft alike.
import { setImmediate as nextTurn } from "node:timers/promises";
import { defined, type JsonObject } from "../../core/records/json.ts";
import type { InheritedLabels, StepPayload } from "../../core/records/payload.ts";
import type { TaskLabel } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import type { Sealed } from "../../core/transitions/seal.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { Secrets } from "./collect-secrets.ts";
import { secretsOf } from "./load-secrets.ts";
import { type MaskedStep, maskRecord } from "./mask-record.ts";
import { maskAction } from "./mask-step.ts";

/** Only one slice's content is in memory. */
const SLICE = 50;

export interface VisibleStep {
  record: MaskedStep;
  /** A label that came later masks some of the record. */
  isRecordMasked: boolean;
  /** `whole`: nothing in it is labelled. `absent`: it is erased or altered, or was not asked for. */
  content: "whole" | "masked" | "absent";
  /** Masked. A task's labels keep their paths, and lose their values. */
  payload?: StepPayload;
  inherited?: InheritedLabels;
}

/** A record of the chain, and for a step what may be seen of it. */
export interface VisibleRecord {
  sealed: Sealed;
  step?: VisibleStep;
}

function withoutValues<Label extends TaskLabel>(label: Label): Label {
  return defined({ ...label, values: undefined, facts: undefined, patterns: undefined });
}

/** The part of a label that says what it matches. */
export function matchingOf(label: object | undefined): object | undefined {
  return label && defined({ ...label, allow: undefined, budget: undefined });
}

function visibleAction(action: Action): Action {
  if (action.type !== "task" || !action.labels) return action;
  const labels = Object.entries(action.labels).map(([name, label]) => [name, withoutValues(label)]);
  return { ...action, labels: Object.fromEntries(labels) as Record<string, TaskLabel> };
}

async function visibleStep(
  secrets: Secrets,
  step: StepRecord,
  payloads: Map<number, StepPayload>,
): Promise<VisibleStep> {
  const record = maskRecord(secrets, step);
  const isRecordMasked = record !== step;
  const payload = payloads.get(step.index);
  if (!isAuthentic(step, payload)) return { record, isRecordMasked, content: "absent" };
  const { action, masked } = await inSlices(maskAction(secrets, { step, payload }));
  const brings = payloads.get(step.terms?.entry?.index ?? -1)?.brings;
  return {
    record,
    isRecordMasked,
    content: masked.length > 0 || isRecordMasked ? "masked" : "whole",
    payload: { salt: payload.salt, seed: payload.seed, action: visibleAction(action) },
    inherited: brings && {
      labels: brings.labels.map(withoutValues),
      sources: brings.sources.map(({ label }) => ({ label, text: "" })),
    },
  };
}

export function argumentsOf({ payload }: VisibleStep): JsonObject | undefined {
  return payload?.action.type === "tool" ? payload.action.args : undefined;
}

function contentIndexes({ record }: Sealed): number[] {
  if (record.kind !== "step") return [];
  return record.terms?.entry ? [record.index, record.terms.entry.index] : [record.index];
}

/** A chain's records from its first on, one at a time, so that the caller may stop. */
export async function* visibleRecords(
  ledger: Ledger,
  chain: readonly Sealed[],
  { withoutContent = false }: { withoutContent?: boolean } = {},
): AsyncGenerator<VisibleRecord> {
  if (chain.length === 0) return;
  const secrets = await secretsOf(ledger, chain[0]!.record.chain);
  for (let from = 0; from < chain.length; from += SLICE) {
    const slice = chain.slice(from, from + SLICE);
    const payloads = withoutContent
      ? new Map<number, StepPayload>()
      : await ledger.store.payloads<StepPayload>(slice.flatMap(contentIndexes));
    for (const sealed of slice) {
      const { record } = sealed;
      yield record.kind === "step" ? { sealed, step: await visibleStep(secrets, record, payloads) } : { sealed };
    }
    await nextTurn();
  }
}
