"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { CHART_AXIS, CHART_GRID, CHART_TOOLTIP } from "../ui/chart.ts";
import { formatCount } from "../ui/format.ts";
import type { Column } from "./plots.ts";

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

export interface Series {
  key: string;
  label: string;
  color: string;
  /** Drawn pale, so that it does not drown the others. */
  isQuiet?: boolean;
}

interface StackedBarsProps {
  label: string;
  columns: Column[];
  series: Series[];
  /** Shown in place of a plot of nothing. */
  empty: string;
}

/** A click on a bar opens its steps. */
export function StackedBars({ label, columns, series, empty }: StackedBarsProps): ReactNode {
  const router = useRouter();
  if (columns.every(({ figures }) => series.every(({ key }) => !figures[key]?.count))) {
    return <p className="flex h-44 items-center justify-center text-center text-muted">{empty}</p>;
  }
  const data = columns.map((column, position) => ({ ...column, position }));
  return (
    <BarChart
      responsive
      data={data}
      aria-label={label}
      barCategoryGap="18%"
      margin={{ top: 6, right: 8 }}
      className="h-44 w-full"
    >
      <CartesianGrid {...CHART_GRID} />
      <XAxis
        {...CHART_AXIS}
        tick={{ ...CHART_AXIS.tick, fontSize: 10 }}
        dataKey="position"
        tickFormatter={(position: number) => columns[position]?.tick ?? ""}
        interval={columns.length > 7 ? "equidistantPreserveStart" : 0}
        minTickGap={16}
        height={22}
      />
      <YAxis {...CHART_AXIS} allowDecimals={false} tickFormatter={COMPACT.format} width={36} />
      <Tooltip
        {...CHART_TOOLTIP}
        itemSorter={() => 0}
        labelFormatter={(position) => columns[Number(position)]?.title}
        formatter={(count) => formatCount(Number(count))}
      />
      {series.map(({ key, label: name, color, isQuiet }) => (
        <Bar
          key={key}
          name={name}
          dataKey={({ figures }: Column) => figures[key]?.count ?? 0}
          stackId="all"
          fill={color}
          fillOpacity={isQuiet ? 0.35 : 1}
          maxBarSize={40}
          isAnimationActive={false}
          cursor="pointer"
          onClick={({ payload }) => router.push((payload as Column).figures[key]!.href)}
        />
      ))}
    </BarChart>
  );
}
