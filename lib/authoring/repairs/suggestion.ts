import type { JsonObject } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";

export type RepairKind = "lost_boundary" | "false_alarms" | "granted_exceptions" | "wide_role" | "idle_rule";

/** What one detector proposes. `title` and `reason` become the motion's, so they quote no task's content. */
export interface Suggestion {
  kind: RepairKind;
  /** Tells it from the others of its kind. */
  subject: string;
  title: string;
  reason: string;
  /** What the evidence cannot show. */
  caution: string;
  evidence: StepRecord[];
  /** Every step that its words and its patch tell of. Only somebody who sees them all is shown it. */
  weighed: StepRecord[];
  patch: JsonObject;
  /** A task's words, masked, and whether the patch would put them on the ledger for ever. */
  quote?: { text: string; isInPatch: boolean };
}

/** How much each detector must have seen before it speaks. */
export const ENOUGH = {
  role: { steps: 100, trajectories: 10, days: 7 },
  exceptions: { granted: 5, trajectories: 3 },
  falseAlarms: { steps: 3, trajectories: 2 },
  idleRule: { steps: 500, days: 14 },
  boundary: { trajectories: 3, shareLost: 1 / 3 },
} as const;
