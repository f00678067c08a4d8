"use client";
import { type ReactNode, useSyncExternalStore } from "react";
import { classes } from "./classes.ts";
import { formatRelative, formatTime, type TimeFormat } from "./format-time.ts";

const TICK = 15_000;

function everyTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK);
  return () => clearInterval(timer);
}

function subscribeToNothing(): () => void {
  return () => {};
}

interface TimeProps {
  value: string | number | Date;
  format?: TimeFormat | "relative";
  className?: string;
}

/** A time with its zone: UTC in the server's HTML, and the reader's own once the page is live. */
export function Time({ value, format = "full", className }: TimeProps): ReactNode {
  const relative = format === "relative";
  const now = useSyncExternalStore<number | undefined>(
    relative ? everyTick : subscribeToNothing,
    () => (relative ? Math.floor(Date.now() / TICK) * TICK : 0),
    () => undefined,
  );
  const time = new Date(value);
  if (Number.isNaN(time.getTime())) return <span className={classes("text-faint", className)}>unknown time</span>;
  const zone = now === undefined ? "UTC" : undefined;
  return (
    <time
      dateTime={time.toISOString()}
      title={relative ? formatTime(time, "full", zone) : time.toISOString()}
      className={classes("whitespace-nowrap tabular-nums", className)}
    >
      {relative && now !== undefined ? formatRelative(time, now) : formatTime(time, relative ? "minute" : format, zone)}
    </time>
  );
}
