"use client";
import { GitFork } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { TrajectoryRow } from "@/lib/services/review/list-activity.ts";
import { OriginFacts } from "../trajectory/OriginFacts.tsx";
import { STATUS_LOOKS } from "../trajectory/status-looks.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { DriftIcon } from "../ui/DriftBadge.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { VERDICT_LOOKS, VerdictIcon } from "../ui/VerdictBadge.tsx";
import { FilterBar, useFilters } from "./FilterBar.tsx";
import { TRAJECTORY_FILTERS } from "./filters.ts";
import { LiveList } from "./LiveList.tsx";
import { NoMatch, NothingYet } from "./NothingYet.tsx";
import { useListing } from "./useListing.ts";
import { HEADING, ROW } from "./WindowedList.tsx";

const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-1 px-4 @4xl:grid-cols-[minmax(0,1fr)_14rem_5rem_5.5rem_7rem]";

function hrefOf({ id }: TrajectoryRow): string {
  return `/trajectories/${encodeURIComponent(id)}`;
}

function Findings({ row: { verdicts, realised, forks, hidden } }: { row: TrajectoryRow }): ReactNode {
  const present = (["block", "escalate", "redact"] as const).filter((verdict) => verdicts[verdict] > 0);
  return (
    <span className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs tabular-nums">
      {present.length + forks === 0 && (
        <span className="text-muted">{hidden ? "None that you can see" : "No violation"}</span>
      )}
      {realised > 0 && <Badge tone="danger">{formatCount(realised)} realised</Badge>}
      {forks > 0 && (
        <Badge tone="danger" icon={GitFork}>
          Forked
        </Badge>
      )}
      {present.map((verdict) => (
        <span key={verdict} className="flex items-center gap-1">
          <VerdictIcon verdict={verdict} className="size-3.5" />
          {formatCount(verdicts[verdict])} <span aria-hidden>{VERDICT_LOOKS[verdict].label.toLowerCase()}</span>
        </span>
      ))}
    </span>
  );
}

function TrajectoryLine({ row, isSelected }: { row: TrajectoryRow; isSelected: boolean }): ReactNode {
  const { id, goal, origin, task, rootAgent, agents } = row;
  const status = STATUS_LOOKS[row.status];
  const others = agents.filter((agent) => agent !== rootAgent).length;
  const missing = task !== undefined ? "No goal stated" : row.hidden ? "You cannot see its task" : "No admitted task";
  return (
    <Link
      href={hrefOf(row)}
      prefetch={false}
      aria-current={isSelected}
      className={`${COLUMNS} ${ROW} items-center py-1.5 @max-4xl:py-2.5`}
    >
      <span className="min-w-0 @max-4xl:col-span-2">
        {goal ? (
          <AgentText inline text={goal} className="font-medium" />
        ) : (
          <span className="text-muted italic">{missing}</span>
        )}
        <span className="flex items-center gap-x-3 text-xs text-muted @max-4xl:flex-wrap">
          <OriginFacts origin={origin} />
          <span className="min-w-0 flex-1 truncate @max-4xl:basis-20">
            {rootAgent}
            {others > 0 && ` and ${plural(others, "other")}`} · {id}
          </span>
        </span>
      </span>
      <Findings row={row} />
      <span className="flex gap-1 @max-4xl:justify-end">
        {row.drift.map((mode) => (
          <DriftIcon key={mode} mode={mode} className="size-3.5" />
        ))}
      </span>
      <span className="flex gap-x-2 text-xs @4xl:flex-col">
        <span title={status.meaning}>{status.label}</span>
        <span className="text-muted tabular-nums">
          {row.hidden && `${formatCount(row.steps)} of `}
          {plural(row.steps + (row.hidden ?? 0), "step")}
        </span>
      </span>
      <Time value={row.started} format="relative" className="ml-auto text-xs text-muted" />
    </Link>
  );
}

export function TrajectoriesScreen(): ReactNode {
  const [active] = useFilters(TRAJECTORY_FILTERS);
  const listing = useListing("/api/dashboard/trajectories", active);
  const heading = (
    <div aria-hidden className={`${COLUMNS} ${HEADING}`}>
      <span>Request</span>
      <span>Findings</span>
      <span>Drift</span>
      <span>Status</span>
      <span className="text-right">Started</span>
    </div>
  );
  return (
    <>
      <PageHeader
        title="Trajectories"
        description="Each task, with all that its agents did for it. The latest to start comes first."
      />
      <FilterBar filters={TRAJECTORY_FILTERS} placeholder="Id, group, path or host" />
      <LiveList
        key={JSON.stringify(active)}
        listing={listing}
        noun={{ one: "trajectory", many: "trajectories" }}
        hrefOf={hrefOf}
        heading={heading}
        empty={<NothingYet what="trajectories" />}
        unmatched={<NoMatch what="trajectories" clearHref="/trajectories" />}
      >
        {(row, isSelected) => <TrajectoryLine row={row} isSelected={isSelected} />}
      </LiveList>
    </>
  );
}
