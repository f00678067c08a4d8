import type { ReactNode } from "react";
import type { ConfirmationRow, ExpiryRow, Report } from "@/lib/services/evidence/report/report.ts";
import type { HoldView } from "@/lib/services/retention/view-holds.ts";
import { nameOfHeld, termSentences } from "@/lib/services/retention/words.ts";
import type { LookupRow } from "@/lib/services/subjects/list-lookups.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { formatTime } from "../ui/format-time.ts";
import { formatCount } from "../ui/format.ts";
import { CellNote, type Column, ListSection, Rows, Utc, WhenAndWho } from "./parts.tsx";

const EXPIRIES: Column<ExpiryRow>[] = [
  { title: "Day", cell: ({ day }) => formatTime(new Date(day), "date", "UTC").replace(" UTC", "") },
  { title: "Trajectories", numeric: true, cell: ({ count }) => formatCount(count) },
];

const HOLDS: Column<HoldView>[] = [
  {
    title: "Hold",
    wide: true,
    cell: ({ id, target, reason }) => (
      <>
        <span className="font-medium">{id}</span> On {nameOfHeld(target)}
        {reason && <AgentText text={reason} limit={2000} className="text-muted" />}
      </>
    ),
  },
  {
    title: "Placed",
    cell: ({ time, name }) => <WhenAndWho time={time} by={name} />,
  },
  {
    title: "Released",
    cell: ({ released }) =>
      released ? (
        <>
          <Utc time={released.time} />
          <CellNote>Motion {released.motion}</CellNote>
        </>
      ) : (
        "No"
      ),
  },
];

const CONFIRMATIONS: Column<ConfirmationRow>[] = [
  { title: "When", cell: ({ time }) => <Utc time={time} /> },
  { title: "Who", wide: true, cell: ({ by }) => by },
  { title: "The clock jumped from", cell: ({ since }) => <Utc time={since} /> },
];

const LOOKUPS: Column<LookupRow>[] = [
  { title: "When", cell: ({ time }) => <Utc time={time} /> },
  { title: "Who", wide: true, cell: ({ by }) => by },
  { title: "Found", cell: ({ subject }) => (subject ? `Subject ${subject.slice(0, 8)}` : "Nobody") },
];

export function RetentionSections({
  report: { policy, expiries, holds, confirmations, lookups },
}: {
  report: Report;
}): ReactNode {
  const terms = policy ? `The terms at the period's end: ${termSentences(policy.retention).join(" ")}` : "";
  return (
    <>
      <ListSection
        title="Erased by retention"
        description={terms}
        none={`None in this period. ${terms}`}
        listed={expiries}
      >
        <Rows label="Erased by retention" rows={expiries.rows} columns={EXPIRIES} />
      </ListSection>
      <ListSection
        title="Holds"
        description="Of the holds that you may see, those that stood at some moment of the period."
        listed={holds}
      >
        <Rows label="Holds" rows={holds.rows} columns={HOLDS} />
      </ListSection>
      <ListSection
        title="Confirmations of the date"
        description="After a jump of the gate's clock, retention waits for one."
        listed={confirmations}
      >
        <Rows label="Confirmations of the date" rows={confirmations.rows} columns={CONFIRMATIONS} />
      </ListSection>
      <ListSection title="Look-ups" description="Each time that somebody asked for a subject's data." listed={lookups}>
        <Rows label="Look-ups" rows={lookups.rows} columns={LOOKUPS} />
      </ListSection>
    </>
  );
}
