"use client";
import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import type { StopTarget } from "@/lib/core/records/motion.ts";
import type { AgentList } from "@/lib/services/agents/list-agents.ts";
import { nameOfTarget, observedSentence } from "@/lib/services/motions/describe-stop.ts";
import { useApi } from "../hooks/useApi.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { StopButton } from "../motions/StopButton.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { AddAgent } from "./AddAgent.tsx";
import { AgentTable } from "./AgentTable.tsx";
import { LinkedStop } from "./LinkedStop.tsx";

function Lists({ agents, stops, isCapped, progress }: AgentList): ReactNode {
  const listed = agents.filter(({ listing }) => listing);
  const unlisted = agents.filter(({ listing }) => !listing);
  const observedUnder = (target: StopTarget): string[] =>
    ("all" in target ? listed : agents.filter(({ id }) => "agent" in target && id === target.agent))
      .filter(({ isOnlyObserved }) => isOnlyObserved)
      .map(({ id }) => id);
  return (
    <>
      <BehindNotice progress={progress} />
      {stops.map(({ motion, target }) => (
        <Notice
          key={motion}
          tone="warning"
          title={`A stop suspends ${nameOfTarget(target)}.`}
          action={
            <LinkButton size="sm" href={`/motions/${motion}`}>
              Open motion {motion}
            </LinkButton>
          }
        >
          {stops.length > 1
            ? "Ratifying it revokes. Rejecting it lifts only this stop, and not the others."
            : "Ratifying it revokes. Rejecting it lifts the stop."}{" "}
          {observedSentence({ observed: observedUnder(target) })}
        </Notice>
      ))}
      <Card
        flush
        title="In the policy"
        footer="An agent that is only observed cannot be stopped here: nothing makes it wait for the gate. Stop it where it runs."
      >
        {listed.length > 0 ? (
          <AgentTable label="Agents in the policy" agents={listed} />
        ) : (
          <EmptyState
            icon={Bot}
            title="No agents yet"
            action={<LinkButton href="/connect">See how to connect one</LinkButton>}
          >
            Add an agent to get its token, then connect it.
          </EmptyState>
        )}
      </Card>
      {unlisted.length > 0 && (
        <Card
          flush
          title="Not in the policy"
          description="Delegates, imported agents and agents since removed. A delegate holds only what it was handed."
          footer={isCapped && "These are the first by name. Search the steps for any other."}
        >
          <AgentTable label="Agents not in the policy" agents={unlisted} />
        </Card>
      )}
    </>
  );
}

export function AgentsView(): ReactNode {
  const query = useApi("/api/dashboard/agents", { live: true });
  return (
    <>
      <PageHeader
        title="Agents"
        description="Who acts, who answers for them, and how to cut them off."
        actions={
          <>
            <StopButton target={{ all: true }} label="Stop everything" />
            {query.data && <AddAgent list={query.data} />}
          </>
        }
      />
      <LinkedStop />
      <QueryState query={query}>{(list) => <Lists {...list} />}</QueryState>
    </>
  );
}
