"use client";
import { Hand } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { classes } from "../ui/classes.ts";
import { formatCount } from "../ui/format.ts";
import { useWaitingCount } from "./usePulse.ts";

export function WaitingCount({ className }: { className?: string }): ReactNode {
  const count = useWaitingCount();
  if (count === 0) return null;
  const look = "min-w-5 rounded-full bg-accent px-1.5 text-center text-xs/5 font-semibold text-on-accent tabular-nums";
  return (
    <span className={classes(look, className)}>
      {formatCount(count)}
      <span className="sr-only"> waiting for you</span>
    </span>
  );
}

/** For a phone, whose sidebar is folded away. */
export function WaitingLink(): ReactNode {
  return (
    <Link
      href="/requests"
      prefetch={false}
      className="ml-auto flex h-10 items-center gap-1.5 rounded-md px-3 font-medium text-muted"
    >
      <Hand className="size-4" />
      Requests
      <WaitingCount />
    </Link>
  );
}
