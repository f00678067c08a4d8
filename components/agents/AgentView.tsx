"use client";
import { Bot, Undo2 } from "lucide-react";
import Link from "next/link";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { EndIfEnrolled, EnrolledNotice } from "@/components/enrol/EnrolledFacts.tsx";
import type { AgentDetail } from "@/lib/services/agents/read-agent.ts";
import { reinstateAgent } from "../authority/changes.ts";
import { trajectoryHref } from "../authority/links.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { StandingApprovals } from "../requests/StandingApprovals.tsx";
import { KeepingNotices } from "../retention/Keeping.tsx";
import { PlaceHold } from "../retention/PlaceHold.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Stat, StatGrid } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { Credentials, Listing } from "./AgentFacts.tsx";
import { AgentStop } from "./AgentStop.tsx";
import { ModeBadge, StateBadge } from "./badges.tsx";
import { LinkedStop } from "./LinkedStop.tsx";
import { ObservedVerdicts } from "./ObservedVerdicts.tsx";

function Grants({ live: { grants, isPartial } }: Pick<AgentDetail, "live">): ReactNode {
  const { can } = useViewer();
  const [, setStop] = useQueryStates({ stop: TEXT, trajectory: TEXT, grant: TEXT });
  return (
    <Card
      flush
      title="Live grants"
      description="What it could act under right now. Stopping a grant also stops all that was delegated from it."
      footer={
        isPartial &&
        "Only the newest unfinished trajectories were looked at. Stopping the agent reaches all of its grants."
      }
    >
      {grants.length === 0 && (
        <p className="px-4 py-6 text-center text-muted">No live grant{isPartial && " was found"}.</p>
      )}
      <ul>
        {grants.map(({ trajectory, id, from, scope, expires, usesLeft, isObserved }) => (
          <li
            key={`${trajectory} ${id}`}
            className="flex flex-wrap items-start gap-x-6 gap-y-2 border-b px-4 py-3 last:border-b-0"
          >
            <div className="min-w-0 flex-1 basis-56">
              <Link href={trajectoryHref(trajectory, id)} prefetch={false} className="link wrap-anywhere">
                {trajectory} / {id}
              </Link>
              <div className="text-xs text-muted">
                {from === undefined ? "The task's own" : `From ${from}`} ·{" "}
                {expires ? (
                  <>
                    until <Time value={expires} format="minute" />
                  </>
                ) : (
                  "no expiry"
                )}
                {usesLeft !== undefined && ` · ${plural(usesLeft, "use")} left`}
                {isObserved && " · only observed"}
              </div>
            </div>
            <div className="min-w-0 flex-1 basis-56">
              <ScopeView scope={scope} empty={scope ? "Nothing" : "Inherits its scope"} />
            </div>
            {/* The dialog belongs to the page, because this row is gone once the grant is stopped. */}
            {can.propose && (
              <Button variant="danger" size="sm" onClick={() => setStop({ stop: "grant", trajectory, grant: id })}>
                Stop this grant
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function StateNotice({ agent: { id, state, listing, enrolled, version } }: { agent: AgentDetail }): ReactNode {
  const { stops = [] } = state;
  const motions = [...(state.motion ? [state.motion] : []), ...stops].map((motion) => (
    <LinkButton key={motion} size="sm" href={`/motions/${motion}`}>
      Open motion {motion}
    </LinkButton>
  ));
  if (state.status === "active") return null;
  if (state.status === "suspended") {
    const isOne = stops.length === 1;
    return (
      <Notice
        tone="warning"
        title={isOne ? "A stop suspends this agent." : `${stops.length} stops suspend this agent.`}
        action={<div className="flex flex-wrap gap-2">{motions}</div>}
      >
        {isOne
          ? "To bring it back, the authorities reject that motion. If they approve it, the agent is revoked."
          : "It stays suspended until the authorities have rejected each of them. If they approve one, it is revoked."}
      </Notice>
    );
  }
  if (enrolled?.hasLeft) return null;
  const dialog = (close: () => void): ReactNode => (
    <ProposeDialog
      open
      onClose={close}
      title={`Bring back ${id}`}
      description={
        enrolled
          ? `${enrolled.person} can then enrol again. ${enrolled.ended ? "The agent itself stays ended." : "Its token and key work again, so if the laptop is lost, end it first."}`
          : "Its present token and keys work again, and its old grants stay revoked. If the token leaked, have a new token ratified first: that does not bring it back."
      }
      motion={(listing ?? enrolled) && reinstateAgent(id)}
      version={version}
    />
  );
  const actions = (
    <div className="flex flex-wrap gap-2">
      {motions}
      {(listing ?? enrolled) && (
        <ProposeButton size="sm" icon={Undo2} dialog={dialog}>
          Propose bringing it back
        </ProposeButton>
      )}
    </div>
  );
  return (
    <Notice tone="warning" title="This agent is revoked." action={actions}>
      {enrolled
        ? `It holds nothing, and keeps ${enrolled.person} from enrolling, until an amendment brings it back.`
        : listing
          ? "It holds nothing until an amendment brings it back. No other change to it does that."
          : "The policy does not list it. To bring it back, first add it as an agent, then propose its return here."}
      {stops.length > 0 && " A stop in force holds it too."}
    </Notice>
  );
}

function Detail({ agent }: { agent: AgentDetail }): ReactNode {
  const { id, activity } = agent;
  const never = useViewer().limits?.period ? "Not in your period" : "Never";
  const steps = (filter: Record<string, string> = {}): string => withQuery("/steps", { agent: id, ...filter });
  const { steps: total = 0, realised = 0, verdicts } = activity ?? {};
  return (
    <>
      <BehindNotice progress={agent.progress} />
      <StateNotice agent={agent} />
      <KeepingNotices on="agent" id={id} />
      {agent.enrolled && <EnrolledNotice enrolled={agent.enrolled} />}
      {agent.isOnlyObserved && (
        <Notice title="This agent is only observed, so it cannot be stopped here.">
          {agent.listing?.mode === "observe"
            ? "On a trial run, the gate holds nothing up."
            : "It has never asked the gate before acting."}{" "}
          After a stop, its steps are recorded as violations and still happen. Stop it where it runs.
        </Notice>
      )}
      <StatGrid>
        <Stat label="Steps" value={total} href={steps()} />
        <Stat
          label="Prevented"
          value={total - (verdicts?.admit ?? 0) - realised}
          href={steps({ outcome: "prevented" })}
        />
        <Stat
          label="Realised violations"
          value={realised}
          tone={realised > 0 ? "danger" : "neutral"}
          href={steps({ outcome: "realised" })}
        />
        <Stat
          label="Last seen"
          value={
            <span className="text-xl">{activity ? <Time value={activity.lastSeen} format="relative" /> : never}</span>
          }
          href={activity && `/steps/${activity.lastIndex}`}
        />
      </StatGrid>
      <ObservedVerdicts agent={agent} />
      <div className="grid gap-5 lg:grid-cols-2">
        <Listing agent={agent} />
        <Credentials agent={agent} />
      </div>
      <StandingApprovals agent={id} />
      <Grants live={agent.live} />
    </>
  );
}

export function AgentView({ id }: { id: string }): ReactNode {
  const query = useApi("/api/dashboard/agents/[id]", { params: { id }, live: 5000 });
  const agent = query.data;
  if (query.error?.code === "not_found") {
    return (
      <EmptyState page icon={Bot} title="No such agent" action={<LinkButton href="/agents">All agents</LinkButton>}>
        {query.error.message}
      </EmptyState>
    );
  }
  return (
    <>
      <PageHeader
        title={id}
        breadcrumbs={[{ label: "Agents", href: "/agents" }]}
        badge={
          agent && (
            <>
              <StateBadge agent={agent} />
              <ModeBadge agent={agent} />
            </>
          )
        }
        actions={
          <>
            <LinkButton href={withQuery("/trajectories", { agent: id })}>Its trajectories</LinkButton>
            {agent && <PlaceHold given={{ on: "agent", id }} />}
            {agent && <EndIfEnrolled agent={agent} />}
            {agent && <AgentStop agent={agent} />}
          </>
        }
      />
      <LinkedStop />
      <QueryState query={query}>{(loaded) => <Detail agent={loaded} />}</QueryState>
    </>
  );
}
