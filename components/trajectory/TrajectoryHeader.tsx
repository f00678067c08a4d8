"use client";
import { Download, Eraser } from "lucide-react";
import type { ReactNode } from "react";
import type { Heading } from "@/lib/services/trajectories/read-origin.ts";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { withQuery } from "../hooks/api.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { KeptUntil } from "../retention/Keeping.tsx";
import { PlaceHold } from "../retention/PlaceHold.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { DRIFT_LOOKS, DriftIcon } from "../ui/DriftBadge.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { ChainBadge } from "./ChainStatus.tsx";
import { OriginFacts } from "./OriginFacts.tsx";
import { STATUS_LOOKS } from "./status-looks.ts";

const TITLE_LENGTH = 160;

interface HeaderProps {
  id: string;
  heading: Heading;
  summary: TrajectorySummary | undefined;
  onSelect: (position: number) => void;
}

function Facts({ summary, onSelect }: Pick<HeaderProps, "onSelect"> & { summary: TrajectorySummary }): ReactNode {
  const { steps, hidden, prevented, realised, began, onsets } = summary;
  return (
    <>
      {began && <Time value={began} format="minute" />}
      <span>
        {hidden > 0 ? `You see ${formatCount(steps - hidden)} of ${plural(steps, "step")}` : plural(steps, "step")}
      </span>
      <span>{formatCount(prevented)} prevented</span>
      <span className={realised > 0 ? "font-medium text-danger" : undefined}>{formatCount(realised)} realised</span>
      <KeptUntil trajectory={summary.id} />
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

export function TrajectoryHeader({
  id,
  heading: { goal, origin, isTaskHidden },
  summary,
  onSelect,
}: HeaderProps): ReactNode {
  const { can } = useViewer();
  const canErase = can.propose && summary?.status !== "erased";
  const status = summary && STATUS_LOOKS[summary.status];
  const latest = summary?.latestRequest;
  return (
    <PageHeader
      breadcrumbs={[{ label: "Trajectories", href: "/trajectories" }]}
      title={goal ? <AgentText inline wraps text={goal} limit={TITLE_LENGTH} /> : id}
      badge={
        <span className="flex items-center gap-2">
          {status && (
            <Badge tone={status.tone} title={status.meaning}>
              {status.label}
            </Badge>
          )}
          {summary && <ChainBadge chain={summary.chain} />}
        </span>
      }
      description={
        <span className="flex flex-wrap items-center gap-x-4">
          {goal === undefined && (isTaskHidden ? "You cannot see its task." : "No task has opened this trajectory.")}
          <OriginFacts origin={origin} isLinked />
          {origin.client !== undefined && <AgentText inline text={origin.client} />}
          <span className="flex min-w-0 items-center gap-1">
            <span className="truncate font-mono text-xs">{id}</span>
            <CopyButton value={id} label="Copy the trajectory's id" />
          </span>
        </span>
      }
      actions={
        <>
          {can.export && (
            <LinkButton icon={Download} href={withQuery("/evidence", { trajectory: id })}>
              Export
            </LinkButton>
          )}
          {canErase && <PlaceHold given={{ on: "trajectory", id }} />}
          {canErase && (
            <LinkButton icon={Eraser} href={withQuery("/motions/new", { erase: id })}>
              Propose erasure
            </LinkButton>
          )}
        </>
      }
    >
      {latest && (
        <button
          type="button"
          onClick={() => onSelect(latest.position)}
          className="group flex min-h-6 max-w-3xl items-center gap-2 text-left"
        >
          <span className="shrink-0 text-muted">Latest of {formatCount(latest.count)} prompts:</span>
          <AgentText inline text={latest.text} className="group-hover:underline" />
        </button>
      )}
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-1.5 text-muted">
        {summary && <Facts summary={summary} onSelect={onSelect} />}
      </div>
    </PageHeader>
  );
}
