"use client";
import type { ReactNode } from "react";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { useApi } from "../hooks/useApi.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { EscalatedAction, Reason } from "./Argument.tsx";
import { Comments } from "./Comments.tsx";
import { DiffView } from "./DiffView.tsx";
import { ImpactView, isUnfinished } from "./ImpactView.tsx";
import { KIND_LOOKS, StatusBadge } from "./looks.tsx";
import { Outcome, Withdraw } from "./Outcome.tsx";
import { VoteBox } from "./VoteBox.tsx";
import { Votes } from "./Votes.tsx";
import { WhatItDoes } from "./WhatItDoes.tsx";

export function MotionPage({ id }: { id: string }): ReactNode {
  const view = useApi("/api/dashboard/motions/[id]", { params: { id }, live: true });
  return <QueryState query={view}>{(data) => <Motion view={data} />}</QueryState>;
}

function Motion({ view }: { view: MotionView }): ReactNode {
  const { motion, meaning, diff, escalation } = view;
  const description = (
    <>
      {KIND_LOOKS[motion.kind].label} {motion.id}, proposed by {"agent" in motion.proposer && "agent "}
      <bdi className="font-medium wrap-anywhere text-ink">{view.proposerName}</bdi>{" "}
      <Time value={motion.time} format="relative" /> on version {motion.version} of the policy
    </>
  );
  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: "Motions", href: "/motions" }]}
        title={<AgentText text={view.title} inline className="whitespace-normal!" />}
        badge={<StatusBadge status={motion.status} lapsed={motion.lapsed} />}
        description={description}
        actions={<Withdraw view={view} />}
      />
      <Outcome view={view} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-4">
          <WhatItDoes body={motion.body} meaning={meaning} />
          {diff.length > 0 && <DiffView hunks={diff} />}
          {escalation ? <EscalatedAction escalation={escalation} /> : <Reason view={view} />}
          {diff.length > 0 && <MotionImpact id={motion.id} />}
        </div>
        <div className="flex min-w-0 flex-col gap-4 lg:row-span-2">
          {motion.status === "open" && <VoteBox view={view} />}
          <Votes view={view} />
        </div>
        <Comments motion={motion.id} />
      </div>
    </>
  );
}

function MotionImpact({ id }: { id: string }): ReactNode {
  const { data, error } = useApi("/api/dashboard/motions/[id]/impact", {
    params: { id },
    live: 100,
    liveWhile: isUnfinished,
  });
  return <ImpactView impact={data} error={error} />;
}
