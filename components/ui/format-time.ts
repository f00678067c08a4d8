export type TimeFormat = "full" | "minute" | "clock" | "date";

const DAY = { year: "numeric", month: "short", day: "numeric" } as const;
const MINUTE = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const PARTS: Record<TimeFormat, Intl.DateTimeFormatOptions> = {
  full: { ...DAY, ...MINUTE, second: "2-digit" },
  minute: { ...DAY, ...MINUTE },
  clock: { ...MINUTE, second: "2-digit" },
  date: DAY,
};

// Making a formatter costs far more than using one, and a list shows hundreds of times.
const formatters = new Map<string, Intl.DateTimeFormat>();

/** `25 Dec 2026, 11:25:30 UTC`. It is put together from parts, as engines differ in their punctuation. */
export function formatTime(time: Date, format: TimeFormat, timeZone?: string): string {
  const key = `${format} ${timeZone}`;
  const formatter =
    formatters.get(key) ?? new Intl.DateTimeFormat("en-US", { ...PARTS[format], timeZone, timeZoneName: "short" });
  formatters.set(key, formatter);
  const part = Object.fromEntries(formatter.formatToParts(time).map(({ type, value }) => [type, value]));
  const day = part.day && `${part.day} ${part.month} ${part.year}`;
  const clock = [part.hour, part.minute, part.second].filter(Boolean).join(":");
  return `${[day, clock].filter(Boolean).join(", ")} ${part.timeZoneName}`;
}

const RELATIVE = new Intl.RelativeTimeFormat("en-US");
const UNITS = [
  ["year", 31_536_000_000],
  ["month", 2_592_000_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** `3 hours ago`, `in 7 days`. */
export function formatRelative(time: Date, now: number): string {
  const distance = time.getTime() - now;
  for (const [unit, length] of UNITS) {
    if (Math.abs(distance) >= length) return RELATIVE.format(Math.round(distance / length), unit);
  }
  return "just now";
}
