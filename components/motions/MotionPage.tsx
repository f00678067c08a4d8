"use client";
import type { ReactNode } from "react";
import type { CastVote } from "@/lib/services/motions/describe-standing.ts";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { useApi } from "../hooks/useApi.ts";
import { RetentionNotices } from "../retention/RetentionNotices.tsx";
import { WhatItErases } from "../subjects/ErasureParts.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { Comments } from "./Comments.tsx";
import { DiffView } from "./DiffView.tsx";
import { ImpactView, isUnfinished } from "./ImpactView.tsx";
import { KIND_LOOKS, StatusBadge } from "./looks.tsx";
import { OtherAdditions } from "./OtherAdditions.tsx";
import { Outcome, Withdraw } from "./Outcome.tsx";
import { StepRow } from "./StepRow.tsx";
import { VoteBox } from "./VoteBox.tsx";
import { WhatIsSigned } from "./WhatIsSigned.tsx";
import { WhatItDoes } from "./WhatItDoes.tsx";

/** The proposer's own words. They come after what the motion does, since they need not be true. */
function Reason({ view: { motion, reason, cites, areWordsErased } }: { view: MotionView }): ReactNode {
  const description = "agent" in motion.proposer ? "An agent wrote this. Judge the change by what it does." : undefined;
  return (
    <Card flush title="The proposer's reason" description={description}>
      <div className="p-4">
        {areWordsErased && <p className="text-muted">The title and reason quoted an erased value, and went with it.</p>}
        {reason === undefined && !areWordsErased && (
          <Notice tone="danger">The stored words are missing, or do not match their hash on the ledger.</Notice>
        )}
        {reason === "" && <p className="text-muted">None was given.</p>}
        {reason && <AgentText text={reason} />}
      </div>
      {cites.length > 0 && (
        <>
          <h3 className="border-y bg-subtle px-4 py-2 font-medium">Cited steps</h3>
          <ul className="divide-y">
            {cites.map(({ trajectory, id, step }, at) =>
              step ? (
                <StepRow key={at} step={step} />
              ) : (
                <li key={at} className="px-4 py-2 text-warning">
                  <AgentText text={`The ledger has no step ${id} in ${trajectory}.`} />
                </li>
              ),
            )}
          </ul>
        </>
      )}
    </Card>
  );
}

function Votes({ view: { motion, votes, absentees } }: { view: MotionView }): ReactNode {
  const { digest, status } = motion;
  return (
    <Card flush title="Votes" actions={status !== "open" && <StatusBadge status={status} />}>
      <ul className="divide-y *:flex *:gap-3 *:px-4 *:py-2.5">
        {votes.map((vote) => (
          <VoteItem key={vote.index} vote={vote} digest={digest} />
        ))}
        {absentees.map(({ id, name, barred }) => (
          <li key={id} className="items-center">
            <Avatar name={name} />
            <bdi className="min-w-0 flex-1 wrap-anywhere">{name}</bdi>
            <span className="text-xs text-muted">
              {barred ? "Cannot vote" : status === "open" ? "Has not voted" : "Did not vote"}
            </span>
          </li>
        ))}
      </ul>
      <WhatIsSigned motion={motion} />
    </Card>
  );
}

function VoteItem({ vote, digest }: { vote: CastVote; digest: string }): ReactNode {
  const approves = vote.vote === "approve";
  return (
    <li>
      <Avatar name={vote.name} />
      <div className="min-w-0 flex-1">
        <div className="flex items-start justify-between gap-2">
          <bdi className="font-medium wrap-anywhere">{vote.name}</bdi>
          <Badge tone={vote.void ? "neutral" : approves ? "success" : "danger"} className={vote.void && "line-through"}>
            {approves ? "Approved" : "Rejected"}
          </Badge>
        </div>
        <p className="text-xs text-muted">
          Signed <Hash value={digest} copy={false} /> <Time value={vote.time} format="relative" />
        </p>
        <p className="text-xs text-muted">
          with {vote.signedWith} <Hash value={vote.fingerprint} copy={false} />
        </p>
        {vote.void && (
          <p className="text-xs text-warning">
            No longer counts: <bdi>{vote.name}</bdi> {vote.void}.
          </p>
        )}
      </div>
    </li>
  );
}

export function MotionPage({ id }: { id: string }): ReactNode {
  const view = useApi("/api/dashboard/motions/[id]", { params: { id }, live: true });
  return <QueryState query={view}>{(data) => <Motion view={data} />}</QueryState>;
}

function Motion({ view }: { view: MotionView }): ReactNode {
  const { motion, meaning, diff } = view;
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
        badge={<StatusBadge status={motion.status} />}
        description={description}
        actions={<Withdraw view={view} />}
      />
      <Outcome view={view} />
      <RetentionNotices view={view} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-4">
          <WhatItDoes body={motion.body} meaning={meaning} />
          {view.erases && <WhatItErases extent={view.erases} isRatified={motion.status === "ratified"} />}
          {diff.length > 0 && <DiffView hunks={diff} />}
          <Reason view={view} />
          {diff.length > 0 && <MotionImpact id={motion.id} />}
        </div>
        <div className="flex min-w-0 flex-col gap-4 lg:row-span-2">
          {motion.status === "open" && <VoteBox view={view} />}
          <OtherAdditions view={view} />
          <Votes view={view} />
        </div>
        <Comments motion={motion.id} isClosed={motion.kind === "erasure" && motion.status === "ratified"} />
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
