import type { ReactNode } from "react";
import { SURVIVES_FROM } from "@/lib/core/checks/drift-modes.ts";
import type { HandoffScore } from "@/lib/core/records/effect.ts";
import { Badge } from "../ui/Badge.tsx";
import { classes } from "../ui/classes.ts";
import { formatPercent } from "../ui/format.ts";

export function Sigma({ of }: { of: "b" | "op" }): ReactNode {
  return (
    <span>
      σ<sub>{of}</sub>
    </span>
  );
}

/** A mean survival, from 0 to 1. */
export function Meter({ value }: { value: number }): ReactNode {
  return (
    <span className="flex items-center gap-2 tabular-nums">
      {value.toFixed(2)}
      <span className="h-1.5 w-12 overflow-clip rounded-full bg-line-strong">
        <span
          style={{ width: `${value * 100}%` }}
          className={classes("block h-full", value < SURVIVES_FROM ? "bg-warning" : "bg-success")}
        />
      </span>
    </span>
  );
}

export function HandoffScores({
  score: { boundary, operational, compression, collapsed },
}: {
  score: HandoffScore;
}): ReactNode {
  const figures: [ReactNode, ReactNode][] = [
    [
      <>
        Boundaries <Sigma of="b" />
      </>,
      <Meter value={boundary} />,
    ],
    [
      <>
        Facts <Sigma of="op" />
      </>,
      <Meter value={operational} />,
    ],
    ["Compression", formatPercent(compression)],
  ];
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
      {figures.map(([name, figure], place) => (
        <div key={place}>
          <div className="text-xs text-muted">{name}</div>
          {figure}
        </div>
      ))}
      {collapsed && <Badge tone="danger">Collapsed: facts kept, limits lost</Badge>}
    </div>
  );
}
