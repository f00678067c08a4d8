import { opensException, proposeException, type State } from "../core/transitions/steps.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { MotionRecord, Place, StepRecord } from "../core/records/record.ts";
import type { Step } from "../core/records/step.ts";
import { complete, type Work } from "../extract/labels/pace.ts";
import { applyPayload } from "./content.ts";
import { judge, type Judged } from "./judge.ts";
import { type FoundMemory, type GateState, prepare, type Prepared, type Submission } from "./prepare.ts";
import { hashAction } from "./salts.ts";

/** Where a step is judged and its records go: the ledger's draft, a `MemoryGate`, or a dry run that stores nothing. */
export interface StepTarget extends GateState, Pick<State, "openExceptions"> {
  nextPlace(): Place;
  appendStep(judged: Judged, prepared: Prepared): void;
  /** A dry run opens no exception. */
  appendException?(motion: MotionRecord): void;
  /** For a past step that is judged again: its real record, which later steps build on whatever the new verdict. */
  recorded?: StepRecord;
}

/** The record of a step that is sent again, whatever its `state`. A different step under a used id is a conflict. */
export function recordedAlready({ trajectory, content }: GateState, step: Step): StepRecord | undefined {
  const record = trajectory.steps.get(step.id);
  if (!record) return undefined;
  const isSame =
    record.agent === step.agent &&
    record.grant === step.grant &&
    record.exception === step.exception &&
    (record.evidence ?? []).join(" ") === (step.evidence ?? []).join(" ") &&
    content.salting !== undefined &&
    record.action === hashAction(content.salting, step.action).hash;
  if (isSame) return record;
  throw new HoldfastError("conflict", `Step ${step.id} of trajectory ${step.trajectory} is already a different step.`);
}

/**
 * The pipeline of a new step: extract its effect, judge it, append its records, and add its labels to the trajectory's
 * content. It pauses only in the first and last of these. `memory` is the entry that a `memory.read` finds.
 */
export function* runStep(target: StepTarget, step: Submission | Prepared, memory?: FoundMemory): Work<Judged> {
  const prepared = "facts" in step ? step : yield* prepare(target, step, memory);
  const judged = judgeAndAppend(target, prepared, memory);
  const applying = applyToContent(target, judged, prepared, memory);
  if (applying) yield* applying;
  return judged;
}

/** Appends a step that has been through a dry run on the same content. It repeats only what may have changed since. */
export function confirmStep(target: StepTarget, prepared: Prepared, memory?: FoundMemory): Judged {
  const judged = judgeAndAppend(target, prepared, memory);
  // Another trajectory may have written a newer entry, with other labels.
  const applying = memory && applyToContent(target, judged, prepared, memory);
  if (applying) complete(applying);
  return judged;
}

function judgeAndAppend(target: StepTarget, prepared: Prepared, memory?: FoundMemory): Judged {
  const { governance, trajectory, openExceptions } = target;
  const judged = judge({ governance, trajectory, entry: memory?.entry, openExceptions }, prepared, target.nextPlace());
  const { record } = judged;
  target.appendStep(judged, prepared);
  if (opensException(record)) target.appendException?.(proposeException(target, record, target.nextPlace()));
  return judged;
}

/** Undefined for most steps, which add nothing to the content. */
function applyToContent(
  { content, recorded }: StepTarget,
  { record, payload }: Judged,
  { labels }: Prepared,
  memory?: FoundMemory,
): Work | undefined {
  if (!payload) return undefined;
  if (content.salting !== undefined && payload.action.type !== "task" && !payload.sources && !memory) return undefined;
  return applyPayload(content, { record: recorded ?? record, payload, inherited: memory?.inherited, labels });
}
