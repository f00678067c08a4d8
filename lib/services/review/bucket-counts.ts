import { type Period, PERIODS } from "../../ledger/projections/counters.ts";

export const RANGES = ["24h", "7d", "30d", "all"] as const;
export type Range = (typeof RANGES)[number];

const MOST_BUCKETS = 60;

/** `count` buckets of `width` milliseconds, the last of which holds the present. */
export interface Axis {
  period: Period;
  from: number;
  width: number;
  count: number;
}

export interface Bucket {
  start: number;
  counts: Record<string, number>;
}

export interface Lifetime {
  founded: number;
  now: number;
}

export function axisOf(range: Range, { founded, now }: Lifetime): Axis {
  const { hour, day } = PERIODS;
  const ending = (period: Period, width: number, count: number): Axis => {
    return { period, width, count, from: (Math.floor(now / width) + 1 - count) * width };
  };
  if (range === "24h") return ending("hour", hour, 24);
  if (range === "7d") return ending("hour", 6 * hour, 28);
  if (range === "30d") return ending("day", day, 30);
  const width = Math.max(1, Math.ceil((now - founded) / day / MOST_BUCKETS)) * day;
  return ending("day", width, Math.max(7, Math.floor(now / width) - Math.floor(founded / width) + 1));
}

/** The shortest range that covers a young ledger; 30 days for an older one, unless that would show nothing. */
export function fittingRange(lifetime: Lifetime, lastStep: number): Range {
  if (lastStep < axisOf("30d", lifetime).from) return "all";
  return (["24h", "7d"] as const).find((range) => axisOf(range, lifetime).from <= lifetime.founded) ?? "30d";
}

export function sumOf(buckets: Bucket[]): Record<string, number> {
  const sums: Record<string, number> = {};
  for (const [name, count] of buckets.flatMap(({ counts }) => Object.entries(counts))) {
    sums[name] = (sums[name] ?? 0) + count;
  }
  return sums;
}

/** Every bucket of the axis, the empty ones too. */
export function bucketsOf({ from, width, count }: Axis, periods: Bucket[]): Bucket[] {
  return Array.from({ length: count }, (_, position) => {
    const start = from + position * width;
    return { start, counts: sumOf(periods.filter((one) => one.start >= start && one.start < start + width)) };
  });
}
