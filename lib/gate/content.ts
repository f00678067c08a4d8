import { ruleText } from "../drift/rule-text.ts";
import { type HandoffBaseline, handoffBaseline } from "../drift/handoff/baseline.ts";
import { TrajectoryLabels, named } from "../extract/trajectory-labels.ts";
import type { Work } from "../extract/labels/pace.ts";
import { SourceIndex } from "../extract/labels/source-index.ts";
import { SubjectMask } from "../extract/subject-mask.ts";
import { hasHappened, isAdmitted } from "../core/records/decision.ts";
import type { InheritedLabels, StepPayload } from "../core/records/payload.ts";
import type { StepRecord } from "../core/records/record.ts";
import type { TaskAction } from "../core/records/step.ts";
import { type Salting, saltingOf } from "./salts.ts";

/** What extraction knows of a trajectory. It is a fold of payloads, so erasure empties it. */
export interface TrajectoryContent {
  salting?: Salting;
  task?: TaskAction;
  subject?: SubjectMask;
  baseline?: HandoffBaseline;
  labels: TrajectoryLabels;
  sources?: SourceIndex;
  /** The trajectories whose memory entries brought some of these labels and sources. */
  readFrom?: string[];
}

interface RecordedPayload {
  record: StepRecord;
  payload: StepPayload;
  /** For a `memory.read`: the labels of the entry that it read. */
  inherited?: InheritedLabels;
  /** For a task: its labels, if they are already compiled. */
  labels?: TrajectoryLabels;
}

export function emptyContent(): TrajectoryContent {
  return { labels: TrajectoryLabels.empty };
}

export function baselineOf(content: TrajectoryContent): HandoffBaseline | undefined {
  if (!content.task) return undefined;
  const { goal, boundaries, rules } = content.task;
  const ruleTexts = Object.keys(rules ?? {})
    .sort()
    .map((id) => ruleText(rules![id]!));
  return (content.baseline ??= handoffBaseline({ goal, boundaries, ruleTexts }));
}

/** Might `applyPayload` take more than the salt from this step? Other payloads need not be loaded. */
export function addsLabels({ effect, terms }: StepRecord): boolean {
  if (effect.type === "result") return effect.labels !== undefined;
  return effect.type === "task" || terms?.entry !== undefined;
}

export function* applyPayload(content: TrajectoryContent, step: RecordedPayload): Work {
  const { record, payload, inherited, labels } = step;
  const { action } = payload;
  content.salting ??= saltingOf(payload);
  const pseudonym = record.terms?.subject;
  if (action.type === "task" && pseudonym !== undefined && !content.task) {
    content.subject = new SubjectMask(action, pseudonym);
  }
  // An observed task that was refused makes no grant, but its values must still stay out of later records.
  if (action.type === "task" && hasHappened(record) && !content.task) {
    content.labels = labels ?? content.labels.with(named(action.labels));
    if (isAdmitted(record)) content.task = action;
  }
  for (const { label, start, end } of payload.sources ?? []) {
    const text = action.type === "result" ? (action.content ?? "") : "";
    yield* (content.sources ??= new SourceIndex()).learn(label, text.slice(start, end));
  }
  if (!inherited || !hasHappened(record)) return;
  const writer = record.terms?.entry?.chain;
  if (writer !== undefined && !content.readFrom?.includes(writer)) (content.readFrom ??= []).push(writer);
  content.labels = content.labels.with(inherited.labels);
  for (const { label, text } of inherited.sources) yield* (content.sources ??= new SourceIndex()).learn(label, text);
}
