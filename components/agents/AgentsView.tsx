"use client";
import { Bot } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { EndIfEnrolled, Expiry } from "@/components/enrol/EnrolledFacts.tsx";
import type { StopTarget } from "@/lib/core/records/motion.ts";
import type { AgentList, AgentRow } from "@/lib/services/agents/list-agents.ts";
import { nameOfTarget, observedSentence } from "@/lib/services/motions/describe-stop.ts";
import { agentHref } from "../authority/links.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { StopButton } from "../motions/StopButton.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ROW_LINK, Table, Td, Th, Tr } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { AddAgent } from "./AddAgent.tsx";
import { AgentStop } from "./AgentStop.tsx";
import { AwaitedAgents } from "./AwaitedAgents.tsx";
import { ChainHealth, ModeBadge, StateBadge } from "./badges.tsx";
import { LinkedStop } from "./LinkedStop.tsx";
import { SilentNotice } from "./SilentNotice.tsx";

const WIDE = "max-xl:hidden";
const NOT_PHONE = "max-md:hidden";

function AgentTableRow({ agent }: { agent: AgentRow }): ReactNode {
  const { id, listing, enrolled, ownerName, activity, lastStep } = agent;
  const never = useViewer().limits?.period ? "Not in your period" : "Never";
  return (
    <Tr>
      <Td className="wrap-anywhere">
        <Link href={agentHref(id)} prefetch={false} className={ROW_LINK}>
          {id}
        </Link>
        {(listing || enrolled) && (
          <div className={`${enrolled ? "" : NOT_PHONE} text-xs text-muted`}>
            Owner: {ownerName ?? "nobody"}
            {listing?.team && ` · Team: ${listing.team}`}
            {enrolled?.name && ` · ${enrolled.name}`}
          </div>
        )}
        {enrolled && (
          <div className="text-xs text-muted">
            <Expiry enrolled={enrolled} />
          </div>
        )}
        {agent.isOnlyObserved && <div className="text-xs text-muted md:hidden">Only observed</div>}
      </Td>
      <Td>
        <StateBadge agent={agent} />
      </Td>
      <Td className={NOT_PHONE}>
        <ModeBadge agent={agent} />
      </Td>
      <Td className={NOT_PHONE}>{(listing ?? enrolled)?.role ?? <span className="text-faint">None</span>}</Td>
      <Td className={WIDE}>
        <ChainHealth agent={agent} />
      </Td>
      <Td numeric className={NOT_PHONE}>
        {formatCount(activity?.steps ?? 0)}
      </Td>
      <Td className={`${NOT_PHONE} text-muted`}>
        {lastStep ? (
          <Link href={`/steps/${lastStep.index}`} prefetch={false} className="link relative">
            <Time value={lastStep.time} format="relative" />
          </Link>
        ) : (
          never
        )}
      </Td>
      <Td className="text-right">
        <div className="flex flex-col items-end gap-1">
          <AgentStop agent={agent} size="sm" />
          <EndIfEnrolled agent={agent} size="sm" />
        </div>
      </Td>
    </Tr>
  );
}

function AgentTable({ label, agents }: { label: string; agents: AgentRow[] }): ReactNode {
  return (
    <Table label={label} className="xl:table-fixed">
      <thead>
        <tr>
          <Th>Agent</Th>
          <Th className="w-28">State</Th>
          <Th className={`${NOT_PHONE} w-38`}>Mode</Th>
          <Th className={`${NOT_PHONE} w-28`}>Role</Th>
          <Th className={`${WIDE} w-38`}>Event chains</Th>
          <Th numeric className={`${NOT_PHONE} w-20`}>
            Steps
          </Th>
          <Th className={`${NOT_PHONE} w-30`}>Last step</Th>
          <Th className="w-22">
            <span className="sr-only">Stop</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {agents.map((agent) => (
          <AgentTableRow key={agent.id} agent={agent} />
        ))}
      </tbody>
    </Table>
  );
}

function Lists({ agents, stops, isCapped, progress }: AgentList): ReactNode {
  const listed = agents.filter(({ listing }) => listing);
  const written = listed.filter(({ enrolled }) => !enrolled);
  const isLimited = useViewer().limits?.teams !== undefined;
  const laptops = listed.filter(({ enrolled }) => enrolled && !enrolled.ended);
  const unlisted = agents.filter(({ listing, enrolled }) => !listing || enrolled?.ended);
  const observedUnder = (target: StopTarget): string[] =>
    ("all" in target ? listed : agents.filter(({ id }) => "agent" in target && id === target.agent))
      .filter(({ isOnlyObserved }) => isOnlyObserved)
      .map(({ id }) => id);
  return (
    <>
      <BehindNotice progress={progress} />
      {progress.behind === 0 && <SilentNotice agents={listed} />}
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
      {laptops.length > 0 && (
        <Card flush title="Enrolled" description="Laptops that their owners added with holdfast login.">
          <AgentTable label="Enrolled agents" agents={laptops} />
        </Card>
      )}
      <Card
        flush
        title="In the policy"
        footer="An agent that is only observed cannot be stopped here: nothing makes it wait for the gate. Stop it where it runs."
      >
        {written.length > 0 ? (
          <AgentTable label="Agents in the policy" agents={written} />
        ) : (
          <EmptyState
            icon={Bot}
            title={
              isLimited
                ? "The policy lists no agent that you can see"
                : laptops.length > 0
                  ? "The policy lists no agent"
                  : "No agents yet"
            }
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
          description="Delegates, imported agents and agents since removed or ended. A delegate holds only what it was handed."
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
      <AwaitedAgents />
      <QueryState query={query}>{(list) => <Lists {...list} />}</QueryState>
    </>
  );
}
