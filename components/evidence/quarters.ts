import type { Person } from "../../lib/core/records/policy.ts";
import { firstDayOf, lastDayBefore } from "../people/period.ts";

const MOST_QUARTERS = 8;

/** Dates in UTC, both included. An empty one leaves that end open. */
export interface Days {
  from: string;
  to: string;
}

export type Preset = Days & { label: string };

/** The periods to offer, the likeliest first. Somebody with a period gets that, and the quarters inside it. */
export function presetsFor(life: { founded: string; now: string }, period: Person["period"]): Preset[] {
  const quarters = quartersBetween(life);
  if (!period) return [...quarters, { label: "All time", from: "", to: "" }];
  const [from, to] = [firstDayOf(period.from), lastDayBefore(period.to)];
  const inside = quarters.filter((one) => one.from >= from && one.to <= to && (one.from > from || one.to < to));
  return [{ label: "Your period", from, to }, ...inside];
}

/** The calendar quarters in which the ledger has existed, from the present one back. */
export function quartersBetween({ founded, now }: { founded: string; now: string }): Preset[] {
  const present = new Date(now);
  const day = (month: number, date: number): string =>
    new Date(Date.UTC(present.getUTCFullYear(), month, date)).toISOString().slice(0, 10);
  return Array.from({ length: MOST_QUARTERS }, (_, back) => {
    const month = (Math.floor(present.getUTCMonth() / 3) - back) * 3;
    const from = day(month, 1);
    return { label: `Q${(Number(from.slice(5, 7)) + 2) / 3} ${from.slice(0, 4)}`, from, to: day(month + 3, 0) };
  }).filter(({ to }) => to >= founded.slice(0, 10));
}
