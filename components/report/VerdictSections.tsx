import Link from "next/link";
import type { ReactNode } from "react";
import { type Verdict, VERDICTS } from "@/lib/core/records/decision.ts";
import type { Report, Settlements, ViolationRow } from "@/lib/services/evidence/report/report.ts";
import { DISPOSITION_LOOKS, dispositionLabel } from "../review/words.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Section } from "../ui/Section.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { CellNote, type Column, ListSection, Rows, SECTION, PrintableTable, Utc } from "./parts.tsx";

const SETTLEMENTS: Record<keyof Settlements, string> = {
  incident: DISPOSITION_LOOKS.incident.label,
  false_alarm: DISPOSITION_LOOKS.false_alarm.label,
  correct_block: "Correct block or confirmed violation",
  unsettled: "Not settled",
};

export function StepLink({ index }: { index: number }): ReactNode {
  return (
    <Link href={`/steps/${index}`} prefetch={false} className="link tabular-nums print:text-ink print:no-underline">
      {index}
    </Link>
  );
}

function Settled({ settled }: Pick<ViolationRow, "settled">): ReactNode {
  if (!settled) return <span className="font-medium text-warning">{SETTLEMENTS.unsettled}</span>;
  return (
    <>
      <span className="font-medium">{dispositionLabel(settled.disposition, "realised")}</span>
      <CellNote>
        {settled.by ?? "Command line"}, <Utc time={settled.time} />
      </CellNote>
      <AgentText text={settled.note} limit={2000} />
    </>
  );
}

const VIOLATIONS: Column<ViolationRow>[] = [
  {
    title: "Agent and cause",
    wide: true,
    cell: ({ agent, failed, rules }) => (
      <>
        <span className="font-medium">{agent}</span>
        <CellNote>
          Failed {failed.join(", ")}
          {rules.length > 0 && `: ${rules.join(", ")}`}
        </CellNote>
      </>
    ),
  },
  { title: "Verdict", cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  { title: "Steps", numeric: true, cell: ({ count }) => formatCount(count) },
  {
    title: "When, records",
    cell: ({ first, last, count, indexes }) => (
      <>
        <Utc time={first} />
        {last.slice(0, 16) !== first.slice(0, 16) && (
          <div>
            to <Utc time={last} />
          </div>
        )}
        <div className="flex flex-wrap gap-x-2 text-xs *:min-w-6 *:py-1 print:*:py-0">
          {indexes.map((index) => (
            <StepLink key={index} index={index} />
          ))}
          {count > indexes.length && <span>…</span>}
        </div>
      </>
    ),
  },
  { title: "Disposition", wide: true, cell: ({ settled }) => <Settled settled={settled} /> },
];

export function VerdictSections({
  report: { period, verdicts, settlements, violations, signedSteps, forks },
}: {
  report: Report;
}): ReactNode {
  const byVerdict: Column<Verdict>[] = [
    { title: "Verdict", cell: (verdict) => <VerdictBadge verdict={verdict} /> },
    { title: "Enforced", numeric: true, cell: (verdict) => formatCount(verdicts[verdict].enforced) },
    { title: "Observed", numeric: true, cell: (verdict) => formatCount(verdicts[verdict].observed) },
  ];
  const bySettlement: Column<keyof Settlements>[] = [
    { title: "Disposition", cell: (name) => SETTLEMENTS[name] },
    { title: "Prevented", numeric: true, cell: (name) => formatCount(settlements.prevented[name]) },
    { title: "Realised", numeric: true, cell: (name) => formatCount(settlements.realised[name]) },
  ];
  const steps = VERDICTS.reduce((sum, verdict) => sum + verdicts[verdict].enforced + verdicts[verdict].observed, 0);
  const others = signedSteps < steps ? " Who sent the others is the gate's word." : "";
  const signed = steps > 0 ? ` Agents signed ${formatCount(signedSteps)} of ${plural(steps, "step")}.${others}` : "";
  const forked = forks > 0 ? ` Agents signed ${plural(forks, "forked history", "forked histories")}.` : "";
  const later = period.before ? " A step that was settled only after your period counts as not settled." : "";
  return (
    <>
      <Section
        title="Verdicts"
        description={`An enforced verdict came before the action. An observed one came after it, so a violation was realised.${signed}${forked}${later}`}
        className={SECTION}
      >
        <div className="grid break-inside-avoid gap-4 sm:grid-cols-2">
          <PrintableTable>
            <Rows label="Steps by verdict" rows={VERDICTS} columns={byVerdict} />
          </PrintableTable>
          <PrintableTable>
            <Rows
              label="Violations by disposition"
              rows={Object.keys(SETTLEMENTS) as (keyof Settlements)[]}
              columns={bySettlement}
            />
          </PrintableTable>
        </div>
      </Section>
      <ListSection
        title="Realised violations"
        description={`Grouped by agent, cause and the disposition that ${period.before ? "stood at the end of your period" : "stands today"}. Incidents come first.`}
        listed={violations}
      >
        <Rows label="Realised violations" rows={violations.rows} columns={VIOLATIONS} />
      </ListSection>
    </>
  );
}
