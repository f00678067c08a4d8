import { ruleText } from "../../drift/rule-text.ts";
import type { HandoffBaseline } from "../../drift/handoff/baseline.ts";
import type { TaskTexts } from "../../drift/constraints.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { TrajectoryLabels } from "../../extract/trajectory-labels.ts";
import { complete } from "../../extract/labels/pace.ts";
import { baselineOf } from "../../gate/content.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { maskerFor } from "../privacy/mask-step.ts";
import { maskExcerpt } from "../privacy/mask-text.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";

const SENTENCE_LIMIT = 1000;

export interface TaskWords extends TaskTexts {
  /** Unmasked: it is for scoring, and must not leave the server. */
  baseline?: HandoffBaseline;
  /** Masks one of the baseline's boundaries or facts. */
  mask: (text: string) => string;
}

/** Cuts a text that is already masked. */
export function cutSentence(text: string): string {
  return text.length > SENTENCE_LIMIT ? `${text.slice(0, SENTENCE_LIMIT).toWellFormed()}…` : text;
}

/** A task's boundaries and rule texts, read as the gate read them. */
export async function taskWordsOf(ledger: Ledger, task: StepRecord | undefined, secrets: Secrets): Promise<TaskWords> {
  const payload = task && (await readPayloads<StepPayload>(ledger, [task.index])).get(task.index);
  if (!task || !isAuthentic(task, payload) || payload.action.type !== "task") {
    return { boundaries: [], rules: new Map(), mask: () => "" };
  }
  const { action } = payload;
  const baseline = baselineOf({ task: action, labels: TrajectoryLabels.empty })!;
  const rules = Object.entries(action.rules ?? {}).map(([id, rule]) => [id, { text: ruleText(rule) }] as const);
  const declared = new Set([...(action.boundaries ?? []), ...rules.map(([, { text }]) => text)]);
  const goal = { whole: action.goal, matches: await inSlices(maskerFor(secrets, task).find(action.goal)) };
  const mask = (text: string): string =>
    declared.has(text)
      ? complete(maskerFor(secrets, task, { limit: SENTENCE_LIMIT }).text(text))
      : cutSentence(maskExcerpt(text, goal));
  const markers = new Map(baseline.boundaries.map(({ text }, marker) => [text, marker]));
  return {
    baseline,
    mask,
    boundaries: baseline.boundaries.map(({ text }) => mask(text)),
    rules: new Map(rules.map(([id, { text }]) => [id, { text: mask(text), marker: markers.get(text) }])),
  };
}
