"use client";
import { ArrowRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { StepBrief } from "@/lib/services/steps/summarise-step.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import { useApi } from "../hooks/useApi.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { CheckStrip } from "../step/Checks.tsx";
import { EffectView } from "../step/EffectView.tsx";
import { HandoffScores } from "../step/HandoffScores.tsx";
import { StepContent } from "../step/StepContent.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { DriftBadge } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}

function Details({ brief: { record, reason, checks, content } }: { brief: StepBrief }): ReactNode {
  return (
    <div className="flex flex-col gap-4 p-4">
      <AgentText text={reason} className="text-base" />
      <CheckStrip checks={checks} />
      {record.motion && (
        <Link href={`/motions/${record.motion}`} className="link self-start">
          It asked for exception {record.motion}
        </Link>
      )}
      <Part title="Content">
        <StepContent step={record} content={content} />
      </Part>
      {record.handoff && (
        <Part title="Handoff">
          <HandoffScores score={record.handoff} />
          <a href="#handoffs" className="link self-start text-xs">
            Compare it with the task
          </a>
        </Part>
      )}
      <Part title="Effect">
        <EffectView effect={record.effect} />
      </Part>
    </div>
  );
}

/** The selected step. Its content is asked for only now. */
export function DetailPane({ row, position }: { row: StepRow; position: number }): ReactNode {
  const brief = useApi("/api/dashboard/steps/[index]", { params: { index: row.index } });
  return (
    <>
      <div className="flex flex-col gap-1.5 border-b px-4 py-3">
        <div className="flex items-center justify-between gap-3">
          <h2 className="min-w-0 truncate font-semibold">
            <span className="font-normal text-muted tabular-nums">{formatCount(position + 1)}</span>{" "}
            {ACTION_LOOKS[row.type].label} by {row.agent}
          </h2>
          <LinkButton size="sm" href={`/steps/${row.index}`} icon={ArrowRight} className="flex-row-reverse">
            Why, in full
          </LinkButton>
        </div>
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <VerdictBadge verdict={row.verdict} enforced={row.enforced} />
          {row.drift?.map((mode) => (
            <DriftBadge key={mode} mode={mode} />
          ))}
          <Time value={row.time} format="clock" />
          <span className="max-w-full truncate font-mono">{row.id}</span>
        </div>
      </div>
      <div
        role="group"
        aria-label="Details"
        tabIndex={0}
        className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <QueryState query={brief}>{(data) => <Details brief={data} />}</QueryState>
      </div>
    </>
  );
}
