"use client";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { Range } from "@/lib/services/review/bucket-counts.ts";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { NothingYet } from "../lists/NothingYet.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";
import { LedgerCard } from "./LedgerCard.tsx";
import { MissedByAudit } from "./MissedByAudit.tsx";
import { NeedsAPerson } from "./NeedsAPerson.tsx";
import { stepsSince } from "./plots.ts";
import { PlotCards } from "./PlotCards.tsx";

const RANGES: Record<Range, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", all: "All" };

function Activity({ overview, onRange }: { overview: Overview; onRange: (range: string) => void }): ReactNode {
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
              {(!isEmpty || overview.attention.motions.length > 0) && <NeedsAPerson attention={overview.attention} />}
              {isEmpty ? (
                <Card>
                  <NothingYet what="steps" />
                </Card>
              ) : (
                <Activity overview={overview} onRange={setRange} />
              )}
            </>
          );
        }}
      </QueryState>
    </>
  );
}
