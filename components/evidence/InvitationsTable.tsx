import type { ReactNode } from "react";
import type { InvitationRow } from "@/lib/services/admin/record-invitation.ts";
import { Badge } from "../ui/Badge.tsx";
import { STACKED, Table, Td, Th, Tr } from "../ui/Table.tsx";
import { RecordTime } from "./RecordTime.tsx";

function whatHappened({ stage, founding, by, motion }: InvitationRow): string {
  if (stage === "accepted") return motion ? `The link was used, and opened motion ${motion}` : "The link was used";
  if (by) return stage === "withdrawn" ? `Withdrawn by ${by}` : `Invited by ${by} to propose a passkey`;
  return founding ? "Invited through a founding link" : "Invited from the command line";
}

export function InvitationsTable({ rows, inUtc }: { rows: InvitationRow[]; inUtc?: boolean }): ReactNode {
  return (
    <Table label="Invitations" className={`whitespace-nowrap print:whitespace-normal ${STACKED}`}>
      <thead>
        <tr>
          <Th>When</Th>
          <Th>For</Th>
          <Th>What happened</Th>
          <Th numeric>Record</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((record) => (
          <Tr key={record.index}>
            <Td data-label="When">
              <RecordTime record={record} inUtc={inUtc} />
            </Td>
            <Td data-label="For">{record.to}</Td>
            <Td data-label="What happened">
              {whatHappened(record)} {record.replaces && <Badge tone="warning">Replaces their sign-in</Badge>}
            </Td>
            <Td data-label="Record" numeric>
              {record.index}
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
