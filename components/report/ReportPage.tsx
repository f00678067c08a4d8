"use client";
import { Printer } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { Report } from "@/lib/services/evidence/report/report.ts";
import { extentOf } from "../evidence/extent.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { Stat } from "../ui/Stat.tsx";
import { VerificationResult } from "../verifier/VerificationResult.tsx";
import { AiActSection } from "./AiActSection.tsx";
import { OversightSections } from "./OversightSections.tsx";
import { SECTION, Utc } from "./parts.tsx";
import { RuleSections } from "./RuleSections.tsx";
import { VerdictSections } from "./VerdictSections.tsx";

const sum = (counts: object): number =>
  Object.values(counts).reduce((total: number, count: number) => total + count, 0);

function Summary({ report: { verdicts, trajectories, settlements, verification } }: { report: Report }): ReactNode {
  const { realised, prevented } = settlements;
  return (
    <>
      {!verification.ok && (
        <Notice tone="danger" title="The records of this period fail verification.">
          The figures in this report are counted from them, and cannot be relied on. The failures are under
          Verification.
        </Notice>
      )}
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <Stat
          label="Steps"
          value={sum(Object.values(verdicts).map(sum))}
          hint={`in ${plural(trajectories, "trajectory", "trajectories")}`}
        />
        <Stat label="Prevented" value={sum(prevented)} hint="blocked, escalated or redacted" />
        <Stat label="Realised" value={sum(realised)} hint={`${plural(realised.unsettled, "is", "are")} not settled`} />
        <Stat
          label="Verification"
          value={verification.ok ? "Passed" : "Failed"}
          tone={verification.ok ? "success" : "danger"}
          hint={`of ${plural(verification.records, "record")}`}
        />
      </div>
    </>
  );
}

function Body({ report }: { report: Report }): ReactNode {
  return (
    <>
      <Summary report={report} />
      <RuleSections report={report} />
      <VerdictSections report={report} />
      <OversightSections report={report} />
      <Section
        title="Verification"
        description="The server verified the period's bundle against its own key, and counted this report from those records. That is the server's word: to check it, export the period and verify it with a key from an authority."
        className={SECTION}
      >
        <VerificationResult result={report.verification} />
      </Section>
      <AiActSection />
    </>
  );
}

export function ReportPage(): ReactNode {
  const viewer = useViewer();
  const [period] = useQueryStates({ from: TEXT, to: TEXT });
  // Made once for each visit: it is costly, and must not change under whoever is reading or printing it.
  const query = useApi("/api/dashboard/evidence/report", { query: period, once: true });
  const report = query.data;
  return (
    <article className="flex w-full max-w-5xl flex-col gap-6 print:block print:*:mb-6 print:*:last:mb-0">
      <PageHeader
        title={report ? `Oversight report: ${extentOf(report.period)}` : "Oversight report"}
        breadcrumbs={[{ label: "Evidence", href: "/evidence" }]}
        description={
          report && (
            <>
              Holdfast ledger <bdi className="text-ink">{report.policy?.name}</bdi>. Made <Utc time={report.made} /> for{" "}
              <bdi>{viewer.name}</bdi>. Times are in UTC.
            </>
          )
        }
        actions={
          <Button variant="primary" icon={Printer} disabled={!report} onClick={() => window.print()}>
            Print
          </Button>
        }
      />
      <QueryState
        query={query}
        loading={
          <>
            <Notice>Verifying the period&apos;s records, and counting them. A long period takes a while.</Notice>
            <Skeleton />
          </>
        }
      >
        {(made) => <Body report={made} />}
      </QueryState>
    </article>
  );
}
