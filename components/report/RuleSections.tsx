import type { ReactNode } from "react";
import type { Report, RuleRow, VersionRow } from "@/lib/services/evidence/report/report.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Aside, type Column, ListSection, Rows, Utc } from "./parts.tsx";

/** The longest that a rule's text or logic can be. Paper has no "Show more". */
const WHOLE = 65_536;

const RATIFIED_BY: Column<VersionRow> = {
  title: "Ratified by",
  cell: ({ motion, ratifiedBy }) =>
    motion === undefined ? (
      "Founding policy"
    ) : (
      <>
        {ratifiedBy.join(", ")}
        <Aside>Motion {motion}</Aside>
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
        <AgentText text={text} limit={WHOLE} />
        <AgentText text={logic} limit={WHOLE} mono className="text-muted" />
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
          <Aside>
            until <Utc time={ended} />
          </Aside>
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

export function RuleSections({ report: { rules, versions, policy } }: { report: Report }): ReactNode {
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
