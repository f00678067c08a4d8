import { isAdmitted } from "../../core/records/decision.ts";
import type { StepRecord } from "../../core/records/record.ts";

/** A client that dies sends no end, so after this long a trajectory is no longer said to be in progress. */
const IDLE_AFTER_MS = 3_600_000;

/** How far a trajectory has come, by its steps alone. */
export interface Stage {
  /** It has an admitted `finish`, which is final. */
  finished: boolean;
  ok?: boolean;
  /** Its client has closed, and nothing has taken the work up again. */
  ended?: boolean;
  /** The time of its latest step. */
  active?: string;
}

export function applyToStage(stage: Stage, step: StepRecord): void {
  const { type } = step.effect;
  stage.active = step.time;
  if (stage.finished) return;
  if (type === "finish" && isAdmitted(step)) Object.assign(stage, { finished: true, ok: step.terms?.ok ?? false });
  if (type === "end" && isAdmitted(step)) stage.ended = true;
  // What comes late of an earlier step, such as a background command, resumes nothing. Nor does a stranger's step.
  else if (type !== "result" && type !== "changes" && step.under !== undefined) stage.ended = false;
}

export const TRAJECTORY_STATUSES = ["open", "ended", "succeeded", "failed"] as const;
export type TrajectoryStatus = (typeof TRAJECTORY_STATUSES)[number];

export function recordedStatusOf({ finished, ok, ended }: Stage): TrajectoryStatus {
  if (finished) return ok ? "succeeded" : "failed";
  return ended ? "ended" : "open";
}

export type ShownStatus = TrajectoryStatus | "idle";

export function statusAt(stage: Stage, now: number): ShownStatus {
  const status = recordedStatusOf(stage);
  return status === "open" && now - Date.parse(stage.active ?? "") > IDLE_AFTER_MS ? "idle" : status;
}

export function stageOf(steps: readonly StepRecord[]): Stage {
  const stage: Stage = { finished: false };
  for (const step of steps) applyToStage(stage, step);
  return stage;
}
