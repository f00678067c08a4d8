import type { ReactNode } from "react";
import type { EnrolmentRow, MotionRow, Report, RevealRow } from "@/lib/services/evidence/report/report.ts";
import { ExportsTable } from "../evidence/ExportsTable.tsx";
import { nameOfTarget } from "@/lib/services/motions/describe-stop.ts";
import { InvitationsTable } from "../evidence/InvitationsTable.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { CellNote, type Column, ListSection, Rows, Utc, WhenAndWho } from "./parts.tsx";
import { StepLink } from "./VerdictSections.tsx";

/** From the signed body, as a title is only what its proposer chose to say. */
function effectOf(body: MotionRow["body"]): string {
  if (body.kind === "amendment") return `Amends ${body.sections.join(", ")}`;
  if (body.kind === "revocation") return `Revokes ${nameOfTarget(body.target)}`;
  if (body.kind === "release") return `Releases hold ${body.hold}`;
  if (body.kind === "erasure")
    return `Erases the content of ${"trajectory" in body ? body.trajectory : "one subject's trajectories"}`;
  if (body.kind === "recovery")
    return `Resumes the gate after a ${body.cause === "clock" ? "wrong clock" : "rollback"}`;
  return `Exception for ${body.agent}: step ${body.step} of ${body.trajectory}`;
}

const MOTIONS: Column<MotionRow>[] = [
  {
    title: "Motion",
    wide: true,
    cell: ({ id, body, title, standing }) => (
      <>
        <span className="font-medium">{id}</span> {effectOf(body)}
        <AgentText text={standing ? `Standing approval: ${standing.covers}` : title} className="text-muted" />
        {standing?.retraction && (
          <CellNote>
            Taken back by {standing.retraction.person}, <Utc time={standing.retraction.time} />
          </CellNote>
        )}
      </>
    ),
  },
  {
    title: "Proposed",
    cell: ({ time, by }) => <WhenAndWho time={time} by={by} />,
  },
  {
    title: "Votes",
    cell: ({ votes }) =>
      votes.length === 0
        ? "None"
        : votes.map(({ by, vote }, position) => (
            <div key={position} className="sm:whitespace-nowrap">
              {by} {vote === "approve" ? "approved" : "rejected"}
            </div>
          )),
  },
  {
    title: "Status today",
    cell: ({ status, closed }) => (
      <>
        <span className="capitalize">{status}</span>
        <CellNote>{closed && <Utc time={closed} />}</CellNote>
      </>
    ),
  },
];

const SUSPENDED: Column<MotionRow> = {
  title: "Took effect",
  cell: ({ votes }) => {
    const approval = votes.find(({ vote }) => vote === "approve");
    return approval ? <Utc time={approval.time} /> : "No";
  },
};

const REVEALS: Column<RevealRow>[] = [
  { title: "When", cell: ({ time }) => <Utc time={time} /> },
  { title: "Who", cell: ({ by }) => by ?? "Command line" },
  { title: "Label", cell: ({ label }) => label },
  { title: "In record", numeric: true, cell: ({ step }) => <StepLink index={step} /> },
  { title: "Reason", wide: true, cell: ({ reason }) => <AgentText text={reason} limit={2000} /> },
];

const ENROLMENTS: Column<EnrolmentRow>[] = [
  { title: "Agent", wide: true, cell: ({ agent, name }) => (name ? `${agent} (${name})` : agent) },
  { title: "Signed for by", cell: ({ owner }) => owner },
  { title: "Role", cell: ({ role }) => role },
  { title: "Enrolled", cell: ({ time }) => <Utc time={time} /> },
  { title: "Ended", cell: ({ ended }) => (ended ? <Utc time={ended.time} /> : "No") },
];

export function OversightSections({
  report: { motions, stops, reveals, exports, invitations, enrolments },
}: {
  report: Report;
}): ReactNode {
  return (
    <>
      <ListSection
        title="Motions"
        description="Those that were open, or whose standing approval had not run out, at some moment of the period."
        listed={motions}
      >
        <Rows label="Motions" rows={motions.rows} columns={MOTIONS} />
      </ListSection>
      <ListSection
        title="Stops"
        description="A stop takes effect at its first approval. Rejecting it lifts it."
        listed={stops}
      >
        <Rows label="Stops" rows={stops.rows} columns={MOTIONS.toSpliced(2, 0, SUSPENDED)} />
      </ListSection>
      <ListSection title="Reveals" description="Each time that a person uncovered a labelled value." listed={reveals}>
        <Rows label="Reveals" rows={reveals.rows} columns={REVEALS} />
      </ListSection>
      <ListSection title="Exports" listed={exports}>
        <ExportsTable rows={exports.rows} inUtc />
      </ListSection>
      <ListSection
        title="Invitations"
        description="Each link to sign in as a person or to propose their passkey, and its use."
        listed={invitations}
      >
        <InvitationsTable rows={invitations.rows} inUtc />
      </ListSection>
      <ListSection
        title="Enrolled agents"
        description="Those that a person's signature added with no vote, and that had not ended before the period."
        listed={enrolments}
      >
        <Rows label="Enrolled agents" rows={enrolments.rows} columns={ENROLMENTS} />
      </ListSection>
    </>
  );
}
