"use client";
import { Download, Eraser } from "lucide-react";
import type { ReactNode } from "react";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { withQuery } from "../hooks/api.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { DRIFT_LOOKS, DriftIcon } from "../ui/DriftBadge.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { ChainBadge } from "./ChainStatus.tsx";

const STATUSES: Record<TrajectorySummary["status"], [label: string, tone: BadgeTone]> = {
  open: ["Open", "accent"],
  succeeded: ["Finished", "neutral"],
  failed: ["Gave up", "neutral"],
  erased: ["Erased", "warning"],
};

interface HeaderProps {
  id: string;
  goal: string | undefined;
  summary: TrajectorySummary | undefined;
  onSelect: (position: number) => void;
}

function Facts({ summary, onSelect }: Pick<HeaderProps, "onSelect"> & { summary: TrajectorySummary }): ReactNode {
  const { steps, prevented, realised, began, onsets } = summary;
  return (
    <>
      {began && <Time value={began} format="minute" />}
      <span>{plural(steps, "step")}</span>
      <span>{formatCount(prevented)} prevented</span>
      <span className={realised > 0 ? "font-medium text-danger" : undefined}>{formatCount(realised)} realised</span>
      <span className="flex flex-wrap gap-1.5">
        {onsets.map(({ mode, position }) => (
          <Button key={mode} size="sm" title={DRIFT_LOOKS[mode].meaning} onClick={() => onSelect(position)}>
            <span aria-hidden>
              <DriftIcon mode={mode} className="size-3.5" />
            </span>
            {DRIFT_LOOKS[mode].label}{" "}
            <span className="font-normal text-muted">from step {formatCount(position + 1)}</span>
          </Button>
        ))}
      </span>
    </>
  );
}

export function TrajectoryHeader({ id, goal, summary, onSelect }: HeaderProps): ReactNode {
  const { can } = useViewer();
  const canErase = can.propose && summary?.status !== "erased";
  const [status, tone] = summary ? STATUSES[summary.status] : [];
  return (
    <PageHeader
      breadcrumbs={[{ label: "Trajectories", href: "/trajectories" }]}
      title={id}
      badge={
        <span className="flex items-center gap-2">
          <CopyButton value={id} label="Copy the trajectory's id" />
          {summary && <Badge tone={tone}>{status}</Badge>}
          {summary && <ChainBadge chain={summary.chain} />}
        </span>
      }
      description={goal === undefined ? "No task has opened this trajectory." : <AgentText text={goal} limit={220} />}
      actions={
        <>
          {can.export && (
            <LinkButton icon={Download} href={withQuery("/evidence", { trajectory: id })}>
              Export
            </LinkButton>
          )}
          {canErase && (
            <LinkButton icon={Eraser} href={withQuery("/motions/new", { erase: id })}>
              Propose erasure
            </LinkButton>
          )}
        </>
      }
    >
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-1.5 text-muted">
        {summary && <Facts summary={summary} onSelect={onSelect} />}
      </div>
    </PageHeader>
  );
}
