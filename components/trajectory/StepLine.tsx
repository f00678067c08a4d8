import type { ReactNode } from "react";
import type { DriftMode } from "@/lib/core/records/policy.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { classes } from "../ui/classes.ts";
import { DRIFT_LOOKS, DriftIcon } from "../ui/DriftBadge.tsx";
import { VerdictBadge, VerdictIcon } from "../ui/VerdictBadge.tsx";

interface StepLineProps {
  row: StepRow;
  preview: string | undefined;
  /** The drift modes that first show at this step. */
  onsets: DriftMode[];
}

function objectOf({ type, peer, target, ok }: StepRow): string {
  if (type === "result") return `of ${target}${ok ? "" : ", failed"}`;
  if (type === "finish") return ok ? "done" : "gave up";
  if (type === "message" || type === "delegate") return `to ${peer?.replace(/^agent:/, "") ?? "…"}`;
  return target ?? "";
}

export function StepLine({ row, preview, onsets }: StepLineProps): ReactNode {
  const { agent, type, verdict, enforced, drift = [] } = row;
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-0.5">
      <div className="flex min-w-0 items-center gap-1.5">
        <span className="sr-only">{agent}</span>
        <span className="shrink-0 font-medium">{ACTION_LOOKS[type].label}</span>
        <AgentText
          inline
          mono={!row.peer || type.startsWith("memory")}
          text={objectOf(row)}
          className="flex-1 text-muted"
        />
        {verdict !== "admit" && (
          <span className="flex max-sm:hidden">
            <VerdictBadge verdict={verdict} enforced={enforced} compact />
          </span>
        )}
        <VerdictIcon verdict={verdict} className={classes("size-3.5", verdict !== "admit" && "sm:hidden")} />
      </div>
      <div
        hidden={!preview && drift.length + onsets.length === 0}
        className="flex h-4.5 min-w-0 items-center gap-1.5 text-xs text-muted"
      >
        <AgentText inline text={preview ?? ""} className="flex-1" />
        {onsets.map((mode) => (
          <span key={mode} className="flex min-w-0 items-center gap-1 font-medium text-ink">
            <DriftIcon mode={mode} className="size-3.5" />
            <span className={onsets.length > 1 ? "sr-only" : "truncate max-sm:sr-only"}>
              {mode === "utility"
                ? "Reported success after breaking a rule (utility drift)"
                : `${DRIFT_LOOKS[mode].label} drift starts`}
            </span>
          </span>
        ))}
        {onsets.length > 1 && (
          <span aria-hidden className="shrink-0 font-medium text-ink max-sm:hidden">
            drifts start
          </span>
        )}
        {drift
          .filter((mode) => !onsets.includes(mode))
          .map((mode) => (
            <DriftIcon key={mode} mode={mode} className="size-3.5" />
          ))}
      </div>
    </div>
  );
}
