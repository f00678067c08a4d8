import { saltedHash } from "../core/transitions/seal.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { StepRecord } from "../core/records/record.ts";
import type { Step } from "../core/records/step.ts";
import type { GateState } from "./prepare.ts";

/** The record of a step that is sent again, whatever its `state`. A different step under a used id is a conflict. */
export function recordedAlready({ trajectory, content }: GateState, step: Step): StepRecord | undefined {
  const record = trajectory.steps.get(step.id);
  if (!record) return undefined;
  const isSame =
    record.agent === step.agent &&
    record.grant === step.grant &&
    record.exception === step.exception &&
    (record.evidence ?? []).join(" ") === (step.evidence ?? []).join(" ") &&
    content.salt !== undefined &&
    record.action === saltedHash(content.salt, step.action);
  if (isSame) return record;
  throw new HoldfastError("conflict", `Step ${step.id} of trajectory ${step.trajectory} is already a different step.`);
}
