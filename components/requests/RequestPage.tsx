"use client";
import { ArrowDown, ArrowRight } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { EscalatedStep } from "@/lib/services/motions/read-escalated.ts";
import type { RequestedAction, RequestView } from "@/lib/services/requests/view-request.ts";
import { agentHref } from "../authority/links.ts";
import { useApi } from "../hooks/useApi.ts";
import { Comments } from "../motions/Comments.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { ActionCard } from "./ActionCard.tsx";
import { AnswerBox, Answers } from "./AnswerBox.tsx";
import { RequestRows } from "./RequestRows.tsx";
import { RequestStatus } from "./RequestStatus.tsx";
import { GivenApproval } from "./StandingApprovals.tsx";
import { useWaitingCount } from "./usePulse.ts";
import { alikeSentence, outcomeOf, titleOf } from "./words.ts";

function Why({ escalated: { reasons, objectedTo } }: { escalated: EscalatedStep }): ReactNode {
  return (
    <Card title="Why it needs a person">
      <div className="flex flex-col gap-2">
        {reasons.map(({ text, rule }, at) => (
          <div key={at}>
            <AgentText text={text} />
            {rule && <p className="text-xs wrap-anywhere text-muted first-letter:uppercase">{rule}</p>}
          </div>
        ))}
        {objectedTo !== undefined && (
          <DefinitionList items={[{ term: "Because it would", value: <AgentText mono text={objectedTo} /> }]} />
        )}
      </div>
    </Card>
  );
}

function Asked({
  view: { agent, owner, step, isStepInSight },
  escalated,
}: {
  view: RequestView;
  escalated: EscalatedStep;
}): ReactNode {
  const { request, project, branch, client, user } = escalated.origin;
  const fact = (term: string, text: string | undefined): { term: string; value: ReactNode } | undefined =>
    text === undefined ? undefined : { term, value: <AgentText text={text} /> };
  const link = (
    <>
      {isStepInSight ? (
        <Link href={agentHref(agent)} prefetch={false} className="link">
          {agent}
        </Link>
      ) : (
        agent
      )}
      {step.agent !== agent && `, through its helper ${step.agent}`}
    </>
  );
  return (
    <Card title="What the agent was asked to do" footer="The agent's adapter reported the request, project and branch.">
      {request === undefined ? (
        <p className="text-muted">No request was recorded, or it was erased.</p>
      ) : (
        <blockquote className="border-l-2 border-line-strong pl-3">
          <AgentText text={request} limit={600} />
        </blockquote>
      )}
      <DefinitionList
        className="mt-3"
        items={[
          { term: "Agent", value: link },
          fact("Owner", owner),
          fact("Says it is run by", user),
          fact("Project", project),
          fact("Branch", branch),
          fact("Client", client),
        ]}
      />
    </Card>
  );
}

function Outcome({ view, isChanges }: { view: RequestView; isChanges: boolean }): ReactNode {
  const outcome = outcomeOf(view, isChanges);
  const { coveredBy } = view.motion;
  const count = useWaitingCount();
  const box = useRef<HTMLDivElement>(null);
  const isClosed = outcome !== undefined;
  // On a phone the answer is given far below this.
  useEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, [isClosed]);
  if (coveredBy !== undefined) {
    return (
      <Notice
        title="It needs no answer any more"
        action={<LinkButton href={`/requests/${coveredBy}`}>Open {coveredBy}</LinkButton>}
      >
        A standing approval has since come to cover this action. The gate admits it when the agent tries again.
      </Notice>
    );
  }
  if (!outcome) return null;
  const next = count > 0 && (
    <LinkButton href="/requests" icon={ArrowRight}>
      Waiting for you ({count})
    </LinkButton>
  );
  return (
    <div ref={box} className="scroll-mt-48">
      <Notice tone={outcome.tone} title={outcome.title} action={next}>
        {view.refusal?.reason && <AgentText text={`“${view.refusal.reason}”`} className="text-ink" />}
        {outcome.text}
      </Notice>
    </div>
  );
}

function Request({
  view,
  asked: { escalated, alike },
}: {
  view: RequestView & { voter: Voter };
  asked: RequestedAction;
}): ReactNode {
  const { motion, step, owner, open, approval } = view;
  const description = (
    <>
      Request {motion.id}, {owner && <bdi>from {owner}&apos;s agent, </bdi>}
      <Time value={motion.time} format="relative" />
    </>
  );
  const jump = open?.viewer.keys && (
    <Button icon={ArrowDown} className="lg:hidden" onClick={() => document.getElementById("answer")?.scrollIntoView()}>
      Go to your answer
    </Button>
  );
  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: "Requests", href: "/requests" }]}
        title={<AgentText text={titleOf(view)} inline className="whitespace-normal!" />}
        badge={<RequestStatus status={motion.status} lapsed={motion.lapsed} />}
        description={description}
        actions={jump}
      />
      <Outcome view={view} isChanges={escalated.action?.type === "changes"} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-4">
          {approval && <GivenApproval approval={approval} />}
          <ActionCard isStepInSight={view.isStepInSight} id={motion.id} step={step} escalated={escalated} />
          <Why escalated={escalated} />
          <Asked view={view} escalated={escalated} />
          <Card flush title="Earlier requests of this kind">
            <p className="px-4 py-3 text-muted not-last:border-b">{alikeSentence(alike)}</p>
            {alike.rows.length > 0 && <RequestRows rows={alike.rows} isOfOneAgent />}
          </Card>
        </div>
        <div className="flex min-w-0 flex-col gap-4 lg:row-span-2">
          <AnswerBox view={view} escalated={escalated} />
          <Answers view={view} />
        </div>
        <Comments motion={motion.id} />
      </div>
    </>
  );
}

/** The pulse tells of votes. Only asking tells of a use. */
function mayYetBeUsed(view: RequestView | undefined): boolean {
  if (view?.motion.status !== "ratified") return false;
  return view.approval ? !view.approval.ended : !view.isUsed && !view.lapse;
}

export function RequestPage({ id }: { id: string }): ReactNode {
  const params = { id };
  const view = useApi("/api/dashboard/requests/[id]", { params, live: 2000, liveWhile: mayYetBeUsed });
  // An erasure makes the request lapse, and its content must then leave the screen.
  const asked = useApi("/api/dashboard/requests/[id]/action", {
    params,
    once: true,
    keepPrevious: true,
    cacheKey: view.data?.motion.lapsed,
  });
  return (
    <QueryState query={view}>
      {(data) => <QueryState query={asked}>{(action) => <Request view={data} asked={action} />}</QueryState>}
    </QueryState>
  );
}
