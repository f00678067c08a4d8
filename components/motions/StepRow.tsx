import Link from "next/link";
import type { ReactNode } from "react";
import type { StepLine } from "@/lib/services/motions/describe-step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { ROW_LINK } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";

interface StepRowProps {
  step: StepLine;
  /** In place of the recorded verdict. */
  verdicts?: ReactNode;
  note?: string;
}

/** An item of a list, which opens the step. */
export function StepRow({ step, verdicts, note }: StepRowProps): ReactNode {
  return (
    <li className="relative flex gap-x-4 gap-y-1 px-4 py-2 hover:bg-subtle max-sm:flex-col sm:items-start">
      <div className="min-w-0 flex-1">
        <Link href={`/steps/${step.index}`} prefetch={false} className={ROW_LINK}>
          <AgentText text={step.effect} inline mono />
        </Link>
        <p className="text-xs wrap-anywhere text-muted">
          {step.agent} · {step.trajectory} · <Time value={step.time} format="relative" />
        </p>
        {note && <AgentText text={note} className="text-xs text-muted" />}
      </div>
      <div className="flex shrink-0 items-center gap-1">
        {verdicts ?? <VerdictBadge verdict={step.verdict} enforced={step.enforced} compact />}
      </div>
    </li>
  );
}
