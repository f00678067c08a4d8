"use client";
import { GitPullRequest, Plus } from "lucide-react";
import Link from "next/link";
import { useQueryState, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { MotionList, MotionRow } from "@/lib/services/motions/list-motions.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Paging } from "../ui/Paging.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ROW_LINK } from "../ui/Table.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Time } from "../ui/Time.tsx";
import { KIND_LOOKS, StatusBadge } from "./looks.tsx";
import { DirectionBadge } from "./Meaning.tsx";

function MotionRows({ rows }: { rows: MotionRow[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <MotionListItem key={row.id} row={row} />
      ))}
    </ul>
  );
}

function MotionListItem({
  row: { id, kind, status, title, proposer, time, direction, progress },
}: {
  row: MotionRow;
}): ReactNode {
  const { label, icon: Icon } = KIND_LOOKS[kind];
  return (
    <li className="relative flex items-start gap-3 px-4 py-2.5 hover:bg-subtle">
      <Icon className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col sm:items-center">
        <div className="min-w-0 flex-1">
          <Link href={`/motions/${id}`} prefetch={false} className={ROW_LINK}>
            <AgentText text={title} inline className="max-sm:whitespace-normal!" />
          </Link>
          <p className="text-xs wrap-anywhere text-muted">
            {label} {id} · <bdi>{proposer}</bdi> · <Time value={time} format="relative" />
            {progress?.expires && (
              <>
                {" "}
                · expires <Time value={progress.expires} format="relative" />
              </>
            )}
          </p>
        </div>
        <div className="flex flex-wrap items-center gap-2">
          {progress && !progress.expires && <Badge tone="danger">Stop in force</Badge>}
          <DirectionBadge direction={direction} kind={kind} />
          <span className="text-xs text-muted tabular-nums sm:w-26 sm:text-right">
            {progress ? `${progress.approvals} of ${progress.needed} approved` : <StatusBadge status={status} />}
          </span>
        </div>
      </div>
    </li>
  );
}

const TABS = [
  { id: "", label: "All" },
  ...Object.entries(KIND_LOOKS)
    .filter(([id]) => id !== "exception")
    .map(([id, { label }]) => ({ id, label: `${label.replace(/y$/, "ie")}s` })),
];

export function MotionsPage(): ReactNode {
  const [{ kind, before }, setParams] = useQueryStates({ kind: TEXT, before: TEXT });
  const list = useApi("/api/dashboard/motions", { query: { kind, before }, live: 5000, keepPrevious: true });
  const propose = useViewer().can.propose && (
    <LinkButton href="/motions/new" variant="primary" icon={Plus}>
      New motion
    </LinkButton>
  );
  return (
    <>
      <PageHeader
        title="Motions"
        description="Agents and people propose. Nothing changes until enough authorities have signed."
        actions={propose}
      />
      <Tabs label="Kind of motion" tabs={TABS} value={kind} onChange={(id) => setParams({ kind: id, before: null })}>
        <QueryState query={list}>{(data) => <Groups list={data} isFirstPage={!before} />}</QueryState>
      </Tabs>
    </>
  );
}

function Groups({ list, isFirstPage }: { list: MotionList; isFirstPage: boolean }): ReactNode {
  const { open, moreOpen, closed, older } = list;
  const [, setBefore] = useQueryState("before", { history: "push" });
  if (open.length + closed.length === 0 && isFirstPage) {
    return (
      <Card>
        <EmptyState icon={GitPullRequest} title="No motions here yet">
          Propose a change to the policy, or let an agent propose one.
        </EmptyState>
      </Card>
    );
  }
  const yours = open.filter(({ progress }) => progress?.awaitsYou);
  const others = open.filter(({ progress }) => !progress?.awaitsYou);
  const paging = (
    <Paging isFirstPage={isFirstPage} older={older} onPage={(next) => setBefore(next?.toString() ?? null)} />
  );
  return (
    <>
      {yours.length > 0 && (
        <Card flush title={`Needs your vote (${formatCount(yours.length)})`}>
          <MotionRows rows={yours} />
        </Card>
      )}
      {others.length > 0 && (
        <Card flush title={`Waiting for others (${formatCount(others.length)})`}>
          <MotionRows rows={others} />
        </Card>
      )}
      {open.length === 0 && <p className="text-muted">Nothing is waiting for a vote.</p>}
      {moreOpen > 0 && <p className="text-muted">{plural(moreOpen, "more open motion")} will show as these close.</p>}
      {(closed.length > 0 || !isFirstPage) && (
        <Card flush title="Closed" actions={paging}>
          <MotionRows rows={closed} />
        </Card>
      )}
    </>
  );
}
