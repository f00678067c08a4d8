import { formatTime } from "../ui/format-time.ts";

function endOf(time: string, wholeDay: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "an unknown time";
  return time.endsWith(wholeDay)
    ? formatTime(date, "date", "UTC").replace(" UTC", "")
    : formatTime(date, "full", "UTC");
}

/** What a bundle, an export or a report covers. Its days are days in UTC. */
export function extentOf({
  trajectory,
  from,
  to,
}: { trajectory?: unknown; from?: unknown; to?: unknown } = {}): string {
  if (typeof trajectory === "string") return `Trajectory ${trajectory}`;
  const start = typeof from === "string" && endOf(from, "T00:00:00.000Z");
  const end = typeof to === "string" && endOf(to, "T23:59:59.999Z");
  if (start && end) return `${start} to ${end}`;
  if (start) return `From ${start}`;
  return end ? `Up to ${end}` : "The whole ledger";
}
