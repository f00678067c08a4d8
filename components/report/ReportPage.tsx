"use client";
import { Printer } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { Report, RuleRow, VersionRow } from "@/lib/services/evidence/report/report.ts";
import { extentOf } from "../evidence/extent.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { Stat } from "../ui/Stat.tsx";
import { VerificationResult } from "../verifier/VerificationResult.tsx";
import { OversightSections } from "./OversightSections.tsx";
import { CellNote, type Column, ListSection, PrintableTable, Rows, SECTION, Utc } from "./parts.tsx";
import { RetentionSections } from "./RetentionSections.tsx";
import { VerdictSections } from "./VerdictSections.tsx";

const POINTERS = [
  ["12", "Events are logged automatically", "Verdicts and Verification: each step that reached Holdfast has a record"],
  ["12", "Risks and substantial changes can be found in the logs", "Realised violations, Policy versions"],
  ["14", "People can understand and monitor the system, and interpret its output", "Rules in force, Verdicts, Reveals"],
  ["14", "People can disregard, override or reverse its output", "Motions and their exceptions, the dispositions"],
  ["14", "People can stop it", "Stops"],
] as const;

const COLUMNS: Column<(typeof POINTERS)[number]>[] = [
  { title: "Article", cell: ([article]) => article },
  { title: "Paraphrase", wide: true, cell: ([, subject]) => subject },
  { title: "See here", wide: true, cell: ([, , sections]) => sections },
];

function AiActSection(): ReactNode {
  return (
    <Section
      title="Pointers for the EU AI Act"
      description="Articles 12 (record-keeping) and 14 (human oversight) of Regulation (EU) 2024/1689 bind high-risk systems only. This report claims no compliance, and is not legal advice."
      className={`${SECTION} break-inside-avoid`}
    >
      <PrintableTable>
        <Rows label="Pointers for the EU AI Act" rows={POINTERS} columns={COLUMNS} />
      </PrintableTable>
      <CellNote>
        It does not show whether the Act applies, what agents did outside the gate, whether the people named were
        competent or alert to automation bias, whether a stop left the system in a safe state, or how long logs are
        kept.
      </CellNote>
    </Section>
  );
}

/** Paper has no "Show more", and a rule's maps can be of any length. */
const UNCUT_LIMIT = Infinity;

const RATIFIED_BY: Column<VersionRow> = {
  title: "Ratified by",
  cell: ({ motion, ratifiedBy }) =>
    motion === undefined ? (
      "Founding policy"
    ) : (
      <>
        {ratifiedBy.join(", ")}
        <CellNote>Motion {motion}</CellNote>
      </>
    ),
};

const RULES: Column<RuleRow>[] = [
  {
    title: "Rule",
    wide: true,
    cell: ({ id, text, logic }) => (
      <>
        <span className="font-medium">{id}</span>
        <AgentText text={text} limit={UNCUT_LIMIT} />
        <AgentText text={logic} limit={UNCUT_LIMIT} mono className="text-muted" />
      </>
    ),
  },
  { title: "Kind", cell: ({ kind }) => kind },
  {
    title: "In force from",
    cell: ({ time, ended }) => (
      <>
        <Utc time={time} />
        {ended && (
          <CellNote>
            until <Utc time={ended} />
          </CellNote>
        )}
      </>
    ),
  },
  RATIFIED_BY,
];

const VERSIONS: Column<VersionRow>[] = [
  { title: "Version", cell: ({ version }) => version },
  { title: "In force from", cell: ({ time }) => <Utc time={time} /> },
  RATIFIED_BY,
];

function outlineOf({ ratification, authorities, roles, labels }: NonNullable<Report["policy"]>): string {
  const named = (names: string[]): string => names.join(", ") || "none";
  const self = ratification.selfApproval ? "a proposer's own vote counted" : "self-approval was off";
  return (
    `At the period's end the quorum was ${ratification.quorum}, and ${self}. Authorities: ${named(authorities)}. ` +
    `Roles: ${named(roles)}. Labels: ${named(labels)}.`
  );
}

function RuleSections({ report: { rules, versions, policy } }: { report: Report }): ReactNode {
  return (
    <>
      <ListSection
        title="Rules in force"
        description="A rule that was changed appears once for each wording."
        listed={rules}
      >
        <Rows label="Rules in force" rows={rules.rows} columns={RULES} />
      </ListSection>
      <ListSection title="Policy versions" description={policy && outlineOf(policy)} listed={versions}>
        <Rows label="Policy versions" rows={versions.rows} columns={VERSIONS} />
      </ListSection>
    </>
  );
}

const sum = (counts: object): number =>
  Object.values(counts).reduce((total: number, count: number) => total + count, 0);

function Summary({ report: { verdicts, trajectories, settlements, verification } }: { report: Report }): ReactNode {
  const { realised, prevented } = settlements;
  return (
    <>
      {!verification.ok && (
        <Notice tone="danger" title="The records of this period fail verification.">
          The figures in this report are counted from them, and cannot be relied on. See Verification, below.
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
          hint={"records" in verification ? `of ${plural(verification.records, "record")}` : "of the period's records"}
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
      <RetentionSections report={report} />
      <Section
        title="Verification"
        description="The server verified the period's bundle against its own key, and counted this report from those records. That is the server's word: to check it, export the period and verify it with a key from an authority."
        className={SECTION}
      >
        {"records" in report.verification ? (
          <VerificationResult result={report.verification} />
        ) : (
          <Notice
            tone={report.verification.ok ? "success" : "danger"}
            title={report.verification.ok ? "Passed" : "Failed"}
          >
            The check covers every team&apos;s records, so its details are shown only to people who see every agent.
          </Notice>
        )}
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
