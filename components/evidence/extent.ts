import { formatTime } from "../ui/format-time.ts";

function endOf(time: string, wholeDay: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "an unknown time";
  return time.endsWith(wholeDay)
    ? formatTime(date, "date", "UTC").replace(" UTC", "")
    : formatTime(date, "full", "UTC");
}

type Extent = Partial<Record<"subject" | "trajectory" | "from" | "to" | "before" | "teams", unknown>>;

/** What a bundle, an export or a report covers. Its days are days in UTC. */
export function extentOf(extent: Extent = {}): string {
  const { subject, trajectory, before, teams } = extent;
  if (typeof subject === "string") return `Subject ${subject.slice(0, 8)}`;
  if (typeof trajectory === "string") {
    return `Trajectory ${trajectory}${typeof before === "string" ? `, before ${endOf(before, "T00:00:00.000Z")}` : ""}`;
  }
  if (!Array.isArray(teams)) return spanOf(extent) ?? "The whole ledger";
  const whose = teams.length === 0 ? "own agents" : `${teams.length === 1 ? "team" : "teams"} ${teams.join(", ")}`;
  return `${spanOf(extent) ?? "All time"}, ${whose} only`;
}

function spanOf({ from, to }: Extent): string | undefined {
  const start = typeof from === "string" && endOf(from, "T00:00:00.000Z");
  const end = typeof to === "string" && endOf(to, "T23:59:59.999Z");
  if (start && end) return `${start} to ${end}`;
  if (start) return `From ${start}`;
  return end ? `Up to ${end}` : undefined;
}
