import type { ReactNode } from "react";
import type { StepRow } from "@/lib/services/review/view-steps.ts";
import { AgentText } from "../ui/AgentText.tsx";

/** What a step did, on one line. */
export function StepAction({ step: { type, target } }: { step: StepRow }): ReactNode {
  return (
    <span className="flex min-w-0 items-baseline gap-2">
      <span className="shrink-0 font-medium">{type}</span>
      <AgentText inline mono text={target} />
    </span>
  );
}
