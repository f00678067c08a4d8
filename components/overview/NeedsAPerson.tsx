import type { ReactNode } from "react";
import type { Attention } from "@/lib/services/monitor/overview.ts";
import { formatCount, plural } from "../ui/format.ts";
import { Section } from "../ui/Section.tsx";
import { Stat } from "../ui/Stat.tsx";

function motionHref(ids: string[]): string {
  return ids.length === 1 ? `/motions/${ids[0]}` : "/motions";
}

export function NeedsAPerson({ attention }: { attention: Attention }): ReactNode {
  const { open, motions, stops, exceptions, isCapped } = attention;
  const votes = motions.length + exceptions;
  const more = isCapped ? "+" : "";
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
          label="Open escalations"
          value={open.escalation}
          hint="Held for a decision"
          tone={open.escalation ? "warning" : "neutral"}
          href="/review?kind=escalation"
        />
        <Stat
          label="Awaiting votes"
          value={`${formatCount(votes)}${more}`}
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
    </Section>
  );
}
