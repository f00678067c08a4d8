"use client";
import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { CHANNEL_NAMES } from "../lists/words.ts";
import { Card } from "../ui/Card.tsx";
import { DRIFT_LOOKS } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { VERDICT_LOOKS } from "../ui/VerdictBadge.tsx";
import { channelPlot, type Plot, timePlot } from "./plots.ts";
import { type Series, StackedBars } from "./StackedBars.tsx";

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
  /** What the totals are of, where that is not the series. */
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
