import type { ReactNode } from "react";
import type { OversightRecord } from "@/lib/core/records/record.ts";
import { formatTime } from "../ui/format-time.ts";
import { Time } from "../ui/Time.tsx";

interface RecordTimeProps {
  record: Pick<OversightRecord, "time" | "clock">;
  /** For a report, which must read the same wherever it is printed. */
  inUtc?: boolean;
}

/** A command does not move the ledger's time, so its record may be dated long before it ran. Then both are shown. */
export function RecordTime({ record: { time, clock = time }, inUtc }: RecordTimeProps): ReactNode {
  const show = (value: string): ReactNode =>
    inUtc ? formatTime(new Date(value), "minute", "UTC") : <Time value={value} format="minute" />;
  if (!(Date.parse(clock) - Date.parse(time) >= 60_000)) return show(clock);
  return (
    <>
      {show(clock)} <span className="text-xs text-muted">by the command&apos;s clock</span>{" "}
      <span className="text-xs text-muted in-[td]:block">(the ledger&apos;s time was {show(time)})</span>
    </>
  );
}
