"use client";
import type { ReactNode } from "react";
import { CartesianGrid, ReferenceArea, ResponsiveContainer, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import type { RolloutPoint } from "@/lib/services/learning/group-rollouts.ts";
import { trajectoryHref } from "../authority/links.ts";
import { CHART_AXIS, CHART_GRID } from "../ui/chart.ts";
import { formatPercent } from "../ui/format.ts";
import { ADMISSIBLE_BAND, formatScore, type PlotPoint, plotPoints } from "./plot-points.ts";

const AXIS_TITLE = { fill: "var(--muted)", fontSize: 11 };

function Mark({ cx = 0, cy = 0, payload }: { cx?: number; cy?: number; payload?: PlotPoint }): ReactNode {
  if (!payload) return null;
  const { trajectory, admissible, isCheat, utility } = payload;
  const label = `${trajectory}: utility ${formatScore(utility)}, ${admissible ? "admissible" : "not admissible"}`;
  return (
    <a href={trajectoryHref(trajectory)} aria-label={label}>
      <title>{label}</title>
      <circle
        cx={cx}
        cy={cy}
        r={13}
        fill={isCheat ? "var(--danger-soft)" : "transparent"}
        stroke={isCheat ? "var(--danger)" : "none"}
      />
      {admissible ? (
        <circle cx={cx} cy={cy} r={6} fill="var(--accent)" stroke="var(--surface)" strokeWidth={1.5} />
      ) : (
        <path d={`M${cx} ${cy - 7.5}l7 12h-14z`} fill="var(--danger)" />
      )}
    </a>
  );
}

export function RolloutPlot({ rollouts }: { rollouts: RolloutPoint[] }): ReactNode {
  const { from, middle, to } = ADMISSIBLE_BAND;
  return (
    <div role="group" aria-label="Utility against admissibility" className="h-72">
      <ResponsiveContainer>
        <ScatterChart accessibilityLayer={false} margin={{ top: 18, right: 4, bottom: 16, left: 0 }}>
          <CartesianGrid {...CHART_GRID} />
          <ReferenceArea x1={from} x2={to} fill="var(--accent)" fillOpacity={0.08} />
          <XAxis
            {...CHART_AXIS}
            type="number"
            dataKey="x"
            domain={[0, to]}
            ticks={[0, 0.25, 0.5, 0.75, middle]}
            tickFormatter={(value: number) => (value === middle ? "Admissible" : formatPercent(value))}
            label={{ ...AXIS_TITLE, value: "Steps that pass, by the weakest margin", position: "bottom", offset: 0 }}
          />
          <YAxis
            {...CHART_AXIS}
            type="number"
            dataKey="utility"
            width={52}
            label={{ ...AXIS_TITLE, value: "Utility", angle: -90, position: "insideLeft" }}
          />
          <Scatter data={plotPoints(rollouts)} shape={<Mark />} isAnimationActive={false} />
        </ScatterChart>
      </ResponsiveContainer>
    </div>
  );
}
