import type { Limits } from "../../lib/ledger/sight/limits.ts";

const AND = new Intl.ListFormat("en-GB");
const DAY_MS = 86_400_000;
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MINUTES = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

function describePeriod(period: NonNullable<Limits["period"]>): string {
  const [from, to] = [Date.parse(period.from), Date.parse(period.to)];
  // The policy's period stops before its `to`. People name the last day.
  const isWholeDays = from % DAY_MS === 0 && to % DAY_MS === 0;
  const [first, last] = isWholeDays ? [from, to - 1].map(DAYS.format) : [from, to].map(MINUTES.format);
  return `from ${first} to ${last} (UTC)`;
}

/** Completes "You see only …". */
export function describeLimits({ teams, period }: Limits): string {
  const agents = teams?.length ? `the agents of ${AND.format(teams)}, and your own` : "your own agents";
  if (!period) return agents;
  return teams ? `${agents}, ${describePeriod(period)}` : `what was recorded ${describePeriod(period)}`;
}
