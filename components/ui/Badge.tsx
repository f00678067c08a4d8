import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes.ts";

const TONES = {
  neutral: "border-transparent bg-hover text-muted",
  outline: "border-line-strong text-muted",
  accent: "border-accent/20 bg-accent-soft text-accent",
  success: "border-success/20 bg-success-soft text-success",
  warning: "border-warning/20 bg-warning-soft text-warning",
  danger: "border-danger/20 bg-danger-soft text-danger",
};

export type BadgeTone = keyof typeof TONES;

export const BADGE_SHAPE =
  "inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded border px-1.5 align-middle text-xs font-medium whitespace-nowrap";

interface BadgeProps {
  tone?: BadgeTone;
  icon?: LucideIcon;
  /** For ids, rule names and patterns. */
  mono?: boolean;
  title?: string;
  className?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, mono, title, className, children }: BadgeProps): ReactNode {
  return (
    <span title={title} className={classes(BADGE_SHAPE, TONES[tone], mono && "font-mono", className)}>
      {Icon && <Icon className="size-3" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
