import type { ReactNode } from "react";
import { own } from "@/lib/core/records/json.ts";
import type { ExportRecord } from "@/lib/services/evidence/read-overview.ts";
import { Badge } from "../ui/Badge.tsx";
import { Table, Td, Th, Tr } from "../ui/Table.tsx";
import { extentOf } from "./extent.ts";
import { RecordTime } from "./RecordTime.tsx";

const FORMATS = { bundle: "Evidence bundle", "steps-csv": "Steps (CSV)", "dispositions-csv": "Dispositions (CSV)" };

function ContentBadge({ record: { content, format } }: { record: ExportRecord }): ReactNode {
  if (!content) return <span className="text-muted">Left out</span>;
  return format === "steps-csv" ? <Badge>Masked</Badge> : <Badge tone="warning">Included</Badge>;
}

/** `inUtc` is for a report, which must read the same wherever it is printed. */
export function ExportsTable({ rows, inUtc }: { rows: ExportRecord[]; inUtc?: boolean }): ReactNode {
  return (
    <Table label="Exports" className="whitespace-nowrap print:whitespace-normal">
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
            <Td>
              <RecordTime record={record} inUtc={inUtc} />
            </Td>
            <Td>{record.by ?? "Command line"}</Td>
            <Td>{own(FORMATS, record.format) ?? record.format}</Td>
            <Td className="print:wrap-anywhere">{extentOf(record.selection)}</Td>
            <Td>
              <ContentBadge record={record} />
            </Td>
            <Td numeric>{record.index}</Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
