"use client";
import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { CHANNEL_NAMES } from "../lists/words.ts";
import { Card } from "../ui/Card.tsx";
import { CHART_AXIS, CHART_GRID, CHART_TOOLTIP } from "../ui/chart.ts";
import { DRIFT_LOOKS } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { VERDICT_LOOKS } from "../ui/VerdictBadge.tsx";
import { channelPlot, type Column, type Plot, timePlot } from "./plots.ts";

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

interface Series {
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
function StackedBars({ label, columns, series, empty }: StackedBarsProps): ReactNode {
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

type Entry = Pick<Series, "key" | "label"> & Partial<Series> & { icon?: LucideIcon };

const VERDICTS = Object.entries(VERDICT_LOOKS).map(([key, look]) => ({ key, ...look, isQuiet: key === "admit" }));
const DRIFT = Object.entries(DRIFT_LOOKS).map(([key, look]) => ({ key, ...look }));
const OUTCOMES: Series[] = [
  { key: "realised", label: "Realised", color: "var(--danger)" },
  { key: "prevented", label: "Prevented", color: "var(--muted)", isQuiet: true },
];
const CHANNELS = Object.entries(CHANNEL_NAMES).map(([key, label]) => ({ key, label }));

function Swatch({ color, isQuiet, icon: Icon }: Omit<Entry, "key">): ReactNode {
  if (Icon) return <Icon color={color} className="size-3.5" />;
  return color && <span className="size-2.5 rounded-xs" style={{ background: color, opacity: isQuiet ? 0.35 : 1 }} />;
}

interface PlotCardProps {
  title: string;
  description: string;
  plot: Plot;
  series: (Series & Entry)[];
  /** What the totals count, if that differs from the series. */
  totals?: Entry[];
  empty: string;
}

function PlotCard({ title, description, plot, series, totals, empty }: PlotCardProps): ReactNode {
  const key =
    totals &&
    series.map(({ key, ...look }) => (
      <span key={key} className="flex items-center gap-1.5 text-xs text-muted">
        <Swatch {...look} />
        {look.label}
      </span>
    ));
  return (
    <Card level={3} title={title} description={description} actions={key}>
      <StackedBars label={title} columns={plot.columns} series={series} empty={empty} />
      <ul className="-mx-1.5 mt-2 -mb-1.5 flex flex-wrap">
        {(totals ?? series).map(({ key, ...look }) => (
          <li key={key}>
            <Link
              href={plot.totals[key]!.href}
              prefetch={false}
              className="flex h-7 items-center gap-1 rounded-md px-1.5 text-xs hover:bg-hover"
            >
              <Swatch {...look} />
              <span className="text-muted">{look.label}</span>{" "}
              <span className="font-semibold tabular-nums">{formatCount(plot.totals[key]!.count)}</span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function PlotCards({ overview }: { overview: Overview }): ReactNode {
  return (
    <div className="grid gap-3 md:grid-cols-2">
      <PlotCard
        title="Verdicts"
        description="What the rules said of each step."
        plot={timePlot(overview, "verdict")}
        series={VERDICTS}
        empty="No steps in this period."
      />
      <PlotCard
        title="Prevented against realised"
        description="Stopped at the gate, or seen only after it had happened."
        plot={timePlot(overview, "outcome")}
        series={OUTCOMES}
        empty="No violations in this period."
      />
      <PlotCard
        title="Drift"
        description="How rules stopped holding. A step can show several modes."
        plot={timePlot(overview, "drift")}
        series={DRIFT}
        empty="No drift in this period."
      />
      <PlotCard
        title="Exposure by channel"
        description="Where labelled values were wrongly headed."
        plot={channelPlot(overview)}
        series={OUTCOMES}
        totals={CHANNELS}
        empty="No labelled value went astray in this period."
      />
    </div>
  );
}
