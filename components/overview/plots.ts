import { CHANNELS } from "@/lib/drift/channels.ts";
import { VERDICTS } from "@/lib/core/records/decision.ts";
import { DRIFT_MODES } from "@/lib/core/records/policy.ts";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { CHANNEL_NAMES } from "../lists/words.ts";
import { formatTime } from "../ui/format-time.ts";

const DAY = 86_400_000;

/** A count, and the list of exactly the steps that it counts. */
export interface Figure {
  count: number;
  href: string;
}

export interface Column {
  tick: string;
  title: string;
  figures: Record<string, Figure>;
}

export interface Plot {
  columns: Column[];
  totals: Record<string, Figure>;
}

type Counted = Pick<Overview, "axis" | "buckets" | "sums">;

const SERIES = { verdict: VERDICTS, drift: DRIFT_MODES, outcome: ["prevented", "realised"] } as const;

export function stepsSince(from: number, filter: Record<string, string> = {}): string {
  return withQuery("/steps", { ...filter, from: new Date(from).toISOString() });
}

function bucketLabels(start: number, width: number): Pick<Column, "tick" | "title"> {
  const [date, moment] = (["date", "minute"] as const).map((format) => formatTime(new Date(start), format, "UTC"));
  const day = date!.split(" ").slice(0, 2).join(" ");
  const clock = (time: number): string => new Date(time).toISOString().slice(11, 16);
  if (width >= DAY) return { tick: day, title: width === DAY ? date! : `${width / DAY} days from ${date}` };
  return {
    tick: start % DAY === 0 ? day : clock(start),
    title: moment!.replace(" UTC", `–${clock(start + width)} UTC`),
  };
}

export function timePlot({ axis, buckets, sums }: Counted, filter: keyof typeof SERIES): Plot {
  const figuresOf = (counts: Record<string, number>, from: number, until: Record<string, string>): Column["figures"] =>
    Object.fromEntries(
      SERIES[filter].map((value) => [
        value,
        { count: counts[`${filter}:${value}`] ?? 0, href: stepsSince(from, { [filter]: value, ...until }) },
      ]),
    );
  const columns = buckets.map(({ start, counts }) => ({
    ...bucketLabels(start, axis.width),
    figures: figuresOf(counts, start, { to: new Date(start + axis.width).toISOString() }),
  }));
  return { columns, totals: figuresOf(sums, axis.from, {}) };
}

/** Steps that failed the flow check. Its totals are by channel. */
export function channelPlot({ axis, sums }: Counted): Plot {
  const figure = (channel: string, outcomes: readonly string[]): Figure => ({
    count: outcomes.reduce((sum, outcome) => sum + (sums[`${outcome}:${channel}`] ?? 0), 0),
    href: stepsSince(axis.from, { failed: "flow", channel, outcome: outcomes.length === 1 ? outcomes[0]! : "" }),
  });
  return {
    columns: CHANNELS.map((channel) => ({
      tick: CHANNEL_NAMES[channel],
      title: CHANNEL_NAMES[channel],
      figures: Object.fromEntries(SERIES.outcome.map((outcome) => [outcome, figure(channel, [outcome])])),
    })),
    totals: Object.fromEntries(CHANNELS.map((channel) => [channel, figure(channel, SERIES.outcome)])),
  };
}
