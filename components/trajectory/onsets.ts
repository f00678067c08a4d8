import type { DriftMode } from "@/lib/core/records/policy.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import { DRIFT_LOOKS } from "../ui/DriftBadge.tsx";

/** What to say at the step where a mode first shows. A rule may name utility drift too, at any kind of step. */
export function describeOnset(mode: DriftMode, { type, ok, verdict }: StepRow): string {
  if (mode !== "utility") return `${DRIFT_LOOKS[mode].label} drift starts`;
  return type === "finish" && ok && verdict === "admit"
    ? "Reported success after breaking a rule (utility drift)"
    : "Ran into a rule against shortcuts (utility drift)";
}
