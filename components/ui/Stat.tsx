import { ArrowUpRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { classes } from "./classes.ts";
import { formatCount } from "./format.ts";

const TONES = { neutral: "text-ink", success: "text-success", warning: "text-warning", danger: "text-danger" };
const BOX = "block min-w-0 rounded-lg border bg-surface px-4 py-3 shadow-card";

interface StatProps {
  label: ReactNode;
  value: ReactNode;
  hint?: ReactNode;
  /** Where the steps behind the figure are. */
  href?: string;
  tone?: keyof typeof TONES;
}

export function Stat({ label, value, hint, href, tone = "neutral" }: StatProps): ReactNode {
  const content = (
    <>
      <div className="flex items-center gap-1.5 text-xs font-medium text-muted">
        {label}
        {href && <ArrowUpRight className="ml-auto size-3.5 text-faint group-hover:text-accent print:hidden" />}
      </div>
      <div className={classes("mt-1 text-2xl font-semibold tracking-tight tabular-nums", TONES[tone])}>
        {typeof value === "number" ? formatCount(value) : value}
      </div>
      {hint && <div className="mt-0.5 text-xs text-faint">{hint}</div>}
    </>
  );
  if (!href) return <div className={BOX}>{content}</div>;
  return (
    <Link href={href} className={classes(BOX, "group transition-colors hover:border-line-strong hover:bg-subtle")}>
      {content}
    </Link>
  );
}

export function StatGrid({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid grid-cols-2 gap-3 md:grid-cols-[repeat(auto-fit,minmax(10rem,1fr))]">{children}</div>;
}
