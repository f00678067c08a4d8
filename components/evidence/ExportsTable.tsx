import type { ReactNode } from "react";
import { own } from "@/lib/core/records/json.ts";
import type { ExportRow } from "@/lib/services/evidence/list-exports.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { STACKED, Table, Td, Th, Tr } from "../ui/Table.tsx";
import { extentOf } from "./extent.ts";
import { RecordTime } from "./RecordTime.tsx";

const FORMATS = {
  subject: "A person's data",
  bundle: "Evidence bundle",
  "steps-csv": "Steps (CSV)",
  "dispositions-csv": "Dispositions (CSV)",
};

function ContentBadge({ record: { content, format } }: { record: ExportRow }): ReactNode {
  if (!content) return <span className="text-muted">Left out</span>;
  return format === "steps-csv" ? <Badge>Masked</Badge> : <Badge tone="warning">Included</Badge>;
}

/** `inUtc` is for a report, which must read the same wherever it is printed. */
export function ExportsTable({ rows, inUtc }: { rows: ExportRow[]; inUtc?: boolean }): ReactNode {
  return (
    <Table label="Exports" className={`whitespace-nowrap print:whitespace-normal ${STACKED}`}>
      <thead>
        <tr>
          <Th>When</Th>
          <Th>Who</Th>
          <Th>Format</Th>
          <Th>Extent</Th>
          <Th>Content</Th>
          <Th numeric>Record</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((record) => (
          <Tr key={record.index}>
            <Td data-label="When">
              <RecordTime record={record} inUtc={inUtc} />
            </Td>
            <Td data-label="Who">{record.by ?? "Command line"}</Td>
            <Td data-label="Format">{own(FORMATS, record.format) ?? record.format}</Td>
            <Td data-label="Extent" className="whitespace-normal sm:min-w-44 print:min-w-0 print:wrap-anywhere">
              {extentOf(record.selection)}
            </Td>
            <Td data-label="Content">
              <ContentBadge record={record} />
              {record.reason && (
                <AgentText
                  text={record.reason}
                  limit={2000}
                  className="max-w-80 text-xs whitespace-normal text-muted sm:min-w-40"
                />
              )}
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
