"use client";
import { GitPullRequest, Plus } from "lucide-react";
import Link from "next/link";
import { useQueryState, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { MotionList } from "@/lib/services/motions/list-motions.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { KIND_LOOKS } from "./looks.tsx";
import { MotionRows } from "./MotionRows.tsx";

const TABS = [
  { id: "", label: "All" },
  ...Object.entries(KIND_LOOKS).map(([id, { label }]) => ({ id, label: `${label.replace(/y$/, "ie")}s` })),
];

export function MotionsPage(): ReactNode {
  const [{ kind, agent, before }, setParams] = useQueryStates({ kind: TEXT, agent: TEXT, before: TEXT });
  const list = useApi("/api/dashboard/motions", { query: { kind, agent, before }, live: 5000, keepPrevious: true });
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
      {list.data && <BehindNotice progress={list.data.progress} />}
      <Tabs
        label="Kind of motion"
        tabs={TABS}
        value={agent ? "exception" : kind}
        onChange={(id) => setParams({ kind: id, agent: null, before: null })}
      >
        {agent && (
          <p className="wrap-anywhere text-muted">
            Only the open exceptions of <bdi className="font-medium text-ink">{agent}</bdi> and its helpers.{" "}
            <Link href="/motions" className="link">
              Show all motions
            </Link>
          </p>
        )}
        <QueryState query={list}>
          {(data) => <Groups list={data} isFirstPage={!before} isOfAgent={Boolean(agent)} />}
        </QueryState>
      </Tabs>
    </>
  );
}

function MoreExceptions({ more, isOfAgent }: { more: MotionList["moreExceptions"]; isOfAgent: boolean }): ReactNode {
  return more.map(({ agent, count }) => (
    <p key={agent} className="wrap-anywhere text-muted">
      <bdi className="font-medium text-ink">{agent}</bdi> has {plural(count, "more open exception")}.{" "}
      {isOfAgent ? (
        "They will show as these close."
      ) : (
        <Link href={withQuery("/motions", { agent })} prefetch={false} className="link">
          Show its exceptions
        </Link>
      )}
    </p>
  ));
}

function Groups({
  list,
  isFirstPage,
  isOfAgent,
}: {
  list: MotionList;
  isFirstPage: boolean;
  isOfAgent: boolean;
}): ReactNode {
  const { open, moreOpen, moreExceptions, closed, older } = list;
  const [, setBefore] = useQueryState("before", { history: "push" });
  if (open.length + closed.length === 0 && isFirstPage && !isOfAgent) {
    return (
      <Card>
        <EmptyState icon={GitPullRequest} title="No motions here yet">
          Propose a change to the policy, or let an agent propose one. An escalated step opens an exception by itself.
        </EmptyState>
      </Card>
    );
  }
  const yours = open.filter(({ progress }) => progress?.awaitsYou);
  const others = open.filter(({ progress }) => !progress?.awaitsYou);
  const paging = (
    <>
      {!isFirstPage && (
        <Button size="sm" onClick={() => setBefore(null)}>
          Newest
        </Button>
      )}
      {older !== undefined && (
        <Button size="sm" onClick={() => setBefore(String(older))}>
          Older
        </Button>
      )}
    </>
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
      <MoreExceptions more={moreExceptions} isOfAgent={isOfAgent} />
      {moreOpen > 0 && <p className="text-muted">{plural(moreOpen, "more open motion")} will show as these close.</p>}
      {(closed.length > 0 || !isFirstPage) && (
        <Card flush title="Closed" actions={paging}>
          <MotionRows rows={closed} />
        </Card>
      )}
    </>
  );
}
