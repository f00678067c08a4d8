"use client";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Hop, TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { HandoffComparison } from "../step/HandoffComparison.tsx";
import { Meter, Sigma } from "../step/HandoffScores.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { formatCount, formatPercent, plural } from "../ui/format.ts";
import { ROW_LINK, Table, Td, Th, Tr } from "../ui/Table.tsx";

function Outcome({ hop: { collapsed, faded, hasHappened } }: { hop: Hop }): ReactNode {
  if (!hasHappened) return <Badge>Not delivered</Badge>;
  if (collapsed) return <Badge tone="danger">Collapsed</Badge>;
  return faded > 0 ? (
    <Badge tone="warning">{plural(faded, "boundary", "boundaries")} faded</Badge>
  ) : (
    <Badge>None found faded</Badge>
  );
}

interface HandoffsProps {
  summary: TrajectorySummary;
  /** The index of the selected step, if that is a handoff. */
  selected: number | undefined;
  onSelect: (position: number) => void;
}

export function Handoffs({ summary: { hops, totals }, selected, onSelect }: HandoffsProps): ReactNode {
  const compared = selected ?? (hops.find(({ faded }) => faded > 0) ?? hops[0])?.index;
  if (compared === undefined) return null;
  const cut = totals.hops > hops.length && `The first ${hops.length} of ${formatCount(totals.hops)} handoffs.`;
  return (
    <Card
      flush
      id="handoffs"
      title="Handoffs"
      description="How much of the task each delegation and memory summary kept. A collapse keeps the facts and loses the limits."
      footer={cut}
    >
      <div className="max-h-72 overflow-y-auto border-b">
        <Table label="Handoffs, hop by hop">
          <thead>
            <tr>
              <Th>Hop</Th>
              <Th>
                Boundaries <Sigma of="b" />
              </Th>
              <Th>
                Facts <Sigma of="op" />
              </Th>
              <Th numeric>Compression</Th>
              <Th>Outcome</Th>
            </tr>
          </thead>
          <tbody>
            {hops.map((hop) => (
              <Tr key={hop.index} selected={hop.index === compared}>
                <Td>
                  <button
                    type="button"
                    onClick={() => onSelect(hop.position)}
                    className={`${ROW_LINK} flex min-h-6 items-center gap-1.5 whitespace-nowrap`}
                  >
                    <span className="font-normal text-muted tabular-nums">{formatCount(hop.position + 1)}</span>
                    {hop.from} <ArrowRight role="img" aria-label="to" className="size-3 text-muted" /> {hop.to}
                  </button>
                </Td>
                <Td>
                  <Meter value={hop.boundary} />
                </Td>
                <Td>
                  <Meter value={hop.operational} />
                </Td>
                <Td numeric>{formatPercent(hop.compression)}</Td>
                <Td>
                  <Outcome hop={hop} />
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      </div>
      <HandoffComparison index={compared} />
    </Card>
  );
}
