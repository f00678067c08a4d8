"use client";
import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { WaitingList } from "@/lib/services/requests/list-requests.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Paging } from "../ui/Paging.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { RequestRows } from "./RequestRows.tsx";
import { StandingApprovals } from "./StandingApprovals.tsx";

const GROUPS = {
  own: "Your agents need you",
  answerable: "You can answer",
  others: "Waiting for others",
} as const;

function Waiting({ list, isOfAgent }: { list: WaitingList; isOfAgent: boolean }): ReactNode {
  const groups = (Object.keys(GROUPS) as (keyof typeof GROUPS)[]).filter((name) => list[name].count > 0);
  return (
    <>
      <BehindNotice progress={list.progress} />
      {groups.length === 0 && (
        <Card>
          <EmptyState icon={CircleCheck} title="No request is waiting">
            When a rule makes an agent ask a person, its request appears here at once.
          </EmptyState>
        </Card>
      )}
      {groups.map((name) => {
        const { rows, count, more } = list[name];
        const footer = more.map(({ agent, count }) => (
          <p key={agent} className="wrap-anywhere">
            <bdi className="font-medium text-ink">{agent}</bdi> has {plural(count, "more request")}.{" "}
            {isOfAgent ? (
              "They will show as these close."
            ) : (
              <Link href={withQuery("/requests", { agent })} prefetch={false} className="link">
                Show its requests
              </Link>
            )}
          </p>
        ));
        return (
          <Card key={name} flush title={`${GROUPS[name]} (${formatCount(count)})`} footer={more.length > 0 && footer}>
            <RequestRows rows={rows} />
          </Card>
        );
      })}
    </>
  );
}

function Closed({ agent }: { agent: string }): ReactNode {
  const [before, setBefore] = useQueryState("before", { history: "push" });
  const query = useApi("/api/dashboard/requests/closed", { query: { agent, before }, keepPrevious: true });
  return (
    <QueryState query={query} loading={null}>
      {({ rows, older }) => {
        const paging = (
          <Paging isFirstPage={!before} older={older} onPage={(next) => setBefore(next?.toString() ?? null)} />
        );
        return (
          (rows.length > 0 || before) && (
            <Card flush title="Closed" actions={paging}>
              <RequestRows rows={rows} />
            </Card>
          )
        );
      }}
    </QueryState>
  );
}

export function RequestsPage(): ReactNode {
  const [agent] = useQueryState("agent", TEXT);
  const list = useApi("/api/dashboard/requests", { query: { agent }, keepPrevious: true });
  const pulse = useApi("/api/dashboard/requests/pulse");
  return (
    <>
      <PageHeader title="Requests" description="An agent asks here when a rule wants a person's answer." />
      {pulse.error && !list.error && (
        <Notice tone="warning" title="New requests may be missing">
          {pulse.error.message}
        </Notice>
      )}
      {agent && (
        <p className="wrap-anywhere text-muted">
          Only those of <bdi className="font-medium text-ink">{agent}</bdi> and its helpers.{" "}
          <Link href="/requests" className="link">
            Show all requests
          </Link>
        </p>
      )}
      <QueryState query={list}>{(data) => <Waiting list={data} isOfAgent={Boolean(agent)} />}</QueryState>
      <StandingApprovals agent={agent} />
      <Closed agent={agent} />
    </>
  );
}
