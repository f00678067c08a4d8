import type { ReactNode } from "react";
import type { Listed } from "@/lib/services/evidence/report/report.ts";
import { formatTime } from "../ui/format-time.ts";
import { formatCount } from "../ui/format.ts";
import { Section } from "../ui/Section.tsx";
import { STACKED, Table, Td, Th, Tr } from "../ui/Table.tsx";

/** A report reads the same wherever it is printed, so its times are in UTC. */
export function Utc({ time }: { time: string }): ReactNode {
  const [day, clock] = formatTime(new Date(time), "minute", "UTC").replace(" UTC", "").split(", ");
  return (
    <time dateTime={time} className="tabular-nums">
      <span className="whitespace-nowrap">{day},</span> {clock}
    </time>
  );
}

export function CellNote({ children }: { children: ReactNode }): ReactNode {
  return <div className="text-xs text-muted">{children}</div>;
}

export function WhenAndWho({ time, by }: { time: string; by: string }): ReactNode {
  return (
    <>
      <Utc time={time} />
      <CellNote>by {by}</CellNote>
    </>
  );
}

/** A table that paper can break between rows: nothing clips or scrolls there. */
export function PrintableTable({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="overflow-clip rounded-lg border print:overflow-visible print:rounded-none print:text-xs print:*:overflow-visible">
      {children}
    </div>
  );
}

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  /** Holds prose or long names, and so takes the spare width. */
  wide?: boolean;
}

export function Rows<Row>({
  label,
  rows,
  columns,
}: {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
}): ReactNode {
  return (
    <Table label={label} className={columns.some(({ wide }) => wide) ? STACKED : undefined}>
      <thead>
        <tr>
          {columns.map(({ title, numeric }) => (
            <Th key={title} numeric={numeric}>
              {title}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <Tr key={position}>
            {columns.map(({ title, cell, numeric, wide }) => (
              <Td
                key={title}
                data-label={title}
                numeric={numeric}
                className={`py-2 align-top print:h-auto ${wide ? "min-w-44 wrap-anywhere print:min-w-28" : ""}`}
              >
                {cell(row)}
              </Td>
            ))}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

interface ListSectionProps {
  title: string;
  description?: ReactNode;
  /** What to say when there is no row. */
  none?: string;
  listed: Listed<unknown>;
  /** The table, which is left out when it has no row. */
  children: ReactNode;
}

export function ListSection({
  title,
  description,
  none = "None in this period.",
  listed: { rows, total },
  children,
}: ListSectionProps): ReactNode {
  return (
    <Section title={title} description={total === 0 ? none : description} className={SECTION}>
      {total > 0 && <PrintableTable>{children}</PrintableTable>}
      {total > rows.length && (
        <CellNote>
          These are the first {formatCount(rows.length)} of {formatCount(total)} rows. The period&apos;s bundle has them
          all.
        </CellNote>
      )}
    </Section>
  );
}

/** On paper, a heading and its description stay with what follows them. */
export const SECTION = "print:block print:*:mb-3 print:*:first:break-inside-avoid print:*:first:break-after-avoid";
