import Link from "next/link";
import type { ReactNode } from "react";
import type { Attention } from "@/lib/services/review/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { formatCount, plural } from "../ui/format.ts";
import { Section } from "../ui/Section.tsx";
import { Stat } from "../ui/Stat.tsx";

function motionHref(ids: string[]): string {
  return ids.length === 1 ? `/motions/${ids[0]}` : "/motions";
}

const MOST_AGENTS = 12;

/** Each agent once, however much it asks, so that one request is not lost in another's hundred. */
function Waiting({ agents }: { agents: Attention["waiting"] }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1 text-muted">
      <span>Waiting for an exception:</span>
      {agents.slice(0, MOST_AGENTS).map(({ agent, count }) => (
        <Link key={agent} href={withQuery("/motions", { agent })} prefetch={false} className="link wrap-anywhere">
          <bdi>{agent}</bdi> ({formatCount(count)})
        </Link>
      ))}
      {agents.length > MOST_AGENTS && (
        <Link href="/motions?kind=exception" prefetch={false} className="link">
          and {plural(agents.length - MOST_AGENTS, "more agent")}
        </Link>
      )}
    </p>
  );
}

export function NeedsAPerson({ attention }: { attention: Attention }): ReactNode {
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
          hint={exceptions ? `With ${plural(exceptions, "exception")}` : "Open motions"}
          tone={votes ? "warning" : "neutral"}
          href={exceptions ? "/motions" : motionHref(motions)}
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
      {waiting.length > 0 && <Waiting agents={waiting} />}
    </Section>
  );
}
