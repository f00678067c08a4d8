// The policy's period stops before its `to`. People say which day is the last.
import type { Person } from "../../lib/core/records/policy.ts";
import type { Period } from "../../lib/core/verify/bundle.ts";

const DAY = 86_400_000;

function dayAt(time: number): string {
  return (new Date(time).toJSON() as string | null)?.split("T")[0] ?? "";
}

export function firstDayOf(from: string): string {
  return dayAt(Date.parse(from));
}

export function lastDayBefore(to: string): string {
  return dayAt(Date.parse(to) - 1);
}

export function dayAfter(day: string): string {
  return dayAt(Date.parse(day) + DAY);
}

/** With both ends included, as a bundle or a report has it. */
export function inclusive({ from, to }: NonNullable<Person["period"]>): Required<Period> {
  return { from: new Date(from).toISOString(), to: new Date(Date.parse(to) - 1).toISOString() };
}
