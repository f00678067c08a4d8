import { HoldfastError } from "../../../core/records/errors.ts";
import { defined } from "../../../core/records/json.ts";
import { ID_PATTERN } from "../../../core/records/names.ts";
import type { Asked } from "../../../core/verify/bundle.ts";

const DATE_OR_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i;

/** What a person asked for, or undefined for everything. Dates are in UTC, and a date as `to` includes that day. */
export function parseAsked({
  trajectory,
  from,
  to,
}: {
  trajectory?: string;
  from?: string;
  to?: string;
}): Asked | undefined {
  const isPeriod = from !== undefined || to !== undefined;
  if (trajectory !== undefined) {
    if (isPeriod) throw new HoldfastError("invalid", "Ask for a trajectory or for a period, not for both.");
    if (!ID_PATTERN.test(trajectory)) throw new HoldfastError("invalid", "That is not a trajectory's id.");
    return { trajectory };
  }
  if (!isPeriod) return undefined;
  const period = defined({ from: instantOf(from, "start", "00:00"), to: instantOf(to, "end", "23:59:59.999") });
  if (period.from && period.to && period.from > period.to) {
    throw new HoldfastError("invalid", "The period ends before it starts.");
  }
  return period;
}

function instantOf(text: string | undefined, end: string, timeOfDay: string): string | undefined {
  if (text === undefined) return undefined;
  const [, date = "", time = timeOfDay, zone = "Z"] = DATE_OR_TIME.exec(text.trim()) ?? [];
  const instant = new Date(`${date}T${time}${zone.toUpperCase()}`).toJSON() as string | null;
  // The parser would take 30 February for a day in March.
  if (instant?.length === 24 && new Date(date).toJSON()?.startsWith(date)) return instant;
  throw new HoldfastError("invalid", `The period's ${end} must be a date such as 2026-03-31, or an ISO 8601 time.`);
}
