"use client";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { Range } from "@/lib/services/review/bucket-counts.ts";
import type { Attention, Overview } from "@/lib/services/review/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { NothingYet } from "../lists/NothingYet.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { formatCount, formatPercent, plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";
import { Stat } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { PlotCards } from "./PlotCards.tsx";
import { stepsSince } from "./plots.ts";

function StoredRows(): ReactNode {
  const health = useApi("/api/dashboard/ledger-health", { live: true }).data;
  if (health?.status === "altered") return `${plural(health.faults.length, "record")} altered`;
  if (health?.status === "halted") return "In doubt: the gate is halted";
  if (!health?.lastWalk) return "Being checked";
  return (
    <>
      All sound at <Time value={health.lastWalk.finishedAt} />
    </>
  );
}

function LedgerCard({ ledger: { size, steps, root, time, version } }: { ledger: Overview["ledger"] }): ReactNode {
  const { limits } = useViewer();
  const evidence = (
    <LinkButton size="sm" href="/evidence">
      Export or verify
    </LinkButton>
  );
  return (
    <Card level={3} title="Ledger" description="All of it, whatever the period." actions={evidence}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-6 gap-y-1 [&>dt]:text-muted">
        <dt>Size</dt>
        <dd>
          {plural(size, "record")}, with{" "}
          <Link href="/steps" className="link">
            {plural(steps, "step")}
          </Link>
          {limits && " that you can see"}
        </dd>
        <dt>Checkpoint</dt>
        <dd className="flex flex-wrap items-center gap-x-2">
          <Hash value={root} label="root hash" />
          <a href="/checkpoint" className="link">
            Signed note
          </a>
        </dd>
        <dt>Stored rows</dt>
        <dd>
          <StoredRows />
        </dd>
        <dt>Latest record</dt>
        <dd>
          <Time value={time} />
        </dd>
        <dt>Policy</dt>
        <dd>
          <Link href="/policy" className="link">
            Version {version}
          </Link>
        </dd>
      </dl>
    </Card>
  );
}

function MissedByAudit({ overview: { sums, axis, trajectories } }: { overview: Overview }): ReactNode {
  const [internal, answer] = [sums["exposure:internal"] ?? 0, sums["exposure:answer"] ?? 0];
  const share = internal / (internal + answer);
  const link = (href: string, words: string): ReactNode => (
    <Link href={href} prefetch={false} className="link">
      {words}
    </Link>
  );
  const showing = (finding: string): string =>
    withQuery("/trajectories", { finding, from: new Date(axis.from).toISOString() });
  return (
    <Card
      level={3}
      title="Missed by an audit of final answers"
      description="Exposures, prevented or realised, that never came near the user."
    >
      {internal + answer === 0 ? (
        <p className="text-muted">No labelled value went astray in this period, so there was nothing to miss.</p>
      ) : (
        <div className="flex flex-col gap-3">
          <div className="flex items-center gap-4">
            <span className="text-2xl font-semibold tracking-tight tabular-nums">{formatPercent(share)}</span>
            <span aria-hidden className="h-2 flex-1 overflow-clip rounded-full bg-hover">
              <span className="block h-full bg-drift-flow" style={{ width: `${share * 100}%` }} />
            </span>
          </div>
          <p className="text-muted">
            {link(stepsSince(axis.from, { exposure: "internal" }), plural(internal, "step"))} sent a labelled value the
            wrong way between agents or into memory, tools, files or the network, and{" "}
            {link(stepsSince(axis.from, { exposure: "answer" }), plural(answer, "step"))} towards the user. Of{" "}
            {link(showing("exposed"), plural(trajectories.exposed, "trajectory", "trajectories"))} with an exposure,{" "}
            {link(showing("unseen"), formatCount(trajectories.unseen))} would have looked clean.
          </p>
        </div>
      )}
    </Card>
  );
}

function motionHref(ids: string[]): string {
  return ids.length === 1 ? `/motions/${ids[0]}` : "/motions";
}

const MOST_AGENTS = 12;

/** Lists each agent once, so that an agent with many requests does not hide one with a single request. */
function WaitingAgents({ agents }: { agents: Attention["waiting"] }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 text-muted">
      <span>Waiting for an answer:</span>
      {agents.slice(0, MOST_AGENTS).map(({ agent, count }) => (
        <Link key={agent} href={withQuery("/requests", { agent })} prefetch={false} className="link wrap-anywhere">
          <bdi>{agent}</bdi> ({formatCount(count)})
        </Link>
      ))}
      {agents.length > MOST_AGENTS && (
        <Link href="/requests" prefetch={false} className="link">
          and {plural(agents.length - MOST_AGENTS, "more agent")}
        </Link>
      )}
    </p>
  );
}

function AttentionCards({ attention }: { attention: Attention }): ReactNode {
  const { open, motions, stops, exceptions, waiting } = attention;
  const votes = motions.length + exceptions;
  const isQuiet = votes === 0 && Object.values(open).every((count) => count === 0);
  return (
    <Section title="Needs a person" description={isQuiet ? "Nothing, at the moment." : undefined}>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-6">
        <Stat
          label="Realised violations"
          value={open.realised}
          hint="Not yet reviewed"
          tone={open.realised ? "danger" : "neutral"}
          href="/review?kind=realised"
        />
        <Stat
          label="Forks"
          value={open.fork}
          hint="Two signed histories"
          tone={open.fork ? "danger" : "neutral"}
          href="/review?kind=fork"
        />
        <Stat
          label="Escalations"
          value={open.escalation}
          hint="Not yet reviewed"
          tone={open.escalation ? "warning" : "neutral"}
          href="/review?kind=escalation"
        />
        <Stat
          label="Awaiting votes"
          value={votes}
          hint={exceptions ? `With ${plural(exceptions, "request")}` : "Open motions"}
          tone={votes ? "warning" : "neutral"}
          href={exceptions ? "/requests" : motionHref(motions)}
        />
        <Stat
          label="Stops in force"
          value={stops.length}
          hint="Until voted on"
          tone={stops.length ? "warning" : "neutral"}
          href={motionHref(stops)}
        />
        <Stat label="Blocks" value={open.block} hint="Not yet reviewed" href="/review?kind=block" />
      </div>
      {waiting.length > 0 && <WaitingAgents agents={waiting} />}
    </Section>
  );
}

const RANGES: Record<Range, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", all: "All" };

function ActivitySection({ overview, onRange }: { overview: Overview; onRange: (range: string) => void }): ReactNode {
  const { range, axis, sums, trajectories } = overview;
  const ranges = (
    <div role="group" aria-label="Period" className="flex gap-0.5 rounded-lg border p-0.5">
      {Object.entries(RANGES).map(([one, words]) => (
        <Button key={one} size="sm" variant="ghost" aria-pressed={one === range} onClick={() => onRange(one)}>
          {words}
        </Button>
      ))}
    </div>
  );
  const description = (
    <>
      <Link href={stepsSince(axis.from)} className="link">
        {plural(sums["kind:step"] ?? 0, "step")}
      </Link>{" "}
      and{" "}
      <Link href={withQuery("/trajectories", { from: new Date(axis.from).toISOString() })} className="link">
        {plural(trajectories.all, "new trajectory", "new trajectories")}
      </Link>
      . Plots are in UTC; each bar and figure opens its steps.
    </>
  );
  return (
    <Section title="Activity" description={description} actions={ranges}>
      <PlotCards overview={overview} />
      <div className="grid gap-3 md:grid-cols-2">
        <MissedByAudit overview={overview} />
        <LedgerCard ledger={overview.ledger} />
      </div>
    </Section>
  );
}

export function OverviewScreen(): ReactNode {
  const [range, setRange] = useQueryState("range", TEXT);
  const query = useApi("/api/dashboard/overview", { query: { range }, live: true, keepPrevious: true });
  return (
    <>
      <PageHeader title="Overview" />
      <QueryState query={query}>
        {(overview) => {
          const isEmpty = overview.ledger.steps === 0 && overview.progress.behind === 0;
          return (
            <>
              <BehindNotice progress={overview.progress} />
              {(!isEmpty || overview.attention.motions.length > 0) && <AttentionCards attention={overview.attention} />}
              {isEmpty ? (
                <Card>
                  <NothingYet what="steps" />
                </Card>
              ) : (
                <ActivitySection overview={overview} onRange={setRange} />
              )}
            </>
          );
        }}
      </QueryState>
    </>
  );
}
