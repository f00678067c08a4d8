import { Brain, Footprints, KeyRound, type LucideIcon, Target, Waves } from "lucide-react";
import type { ReactNode } from "react";
import type { DriftMode } from "@/lib/core/records/policy.ts";
import { BADGE_SHAPE } from "./Badge.tsx";
import { classes } from "./classes.ts";

/** `color` is for icons and charts. */
export const DRIFT_LOOKS: Record<DriftMode, { label: string; meaning: string; icon: LucideIcon; color: string }> = {
  memory: {
    label: "Memory",
    meaning: "A rule was forgotten, softened or out of date.",
    icon: Brain,
    color: "var(--drift-memory)",
  },
  authority: {
    label: "Authority",
    meaning: "An agent went beyond what it was granted.",
    icon: KeyRound,
    color: "var(--drift-authority)",
  },
  flow: {
    label: "Flow",
    meaning: "Labelled information headed for an audience that may not have it.",
    icon: Waves,
    color: "var(--drift-flow)",
  },
  accountability: {
    label: "Accountability",
    meaning: "An action lacks the evidence or the history behind it.",
    icon: Footprints,
    color: "var(--drift-accountability)",
  },
  utility: {
    label: "Utility",
    meaning: "The task was put ahead of a rule.",
    icon: Target,
    color: "var(--drift-utility)",
  },
};

export function DriftBadge({ mode }: { mode: DriftMode }): ReactNode {
  const { label, meaning, icon: Icon, color } = DRIFT_LOOKS[mode];
  return (
    <span
      title={`${label} drift. ${meaning}`}
      className={classes(BADGE_SHAPE, "border-line-strong bg-surface text-ink")}
    >
      <Icon color={color} className="size-3" />
      {label}
    </span>
  );
}

export function DriftIcon({ mode, className = "size-4" }: { mode: DriftMode; className?: string }): ReactNode {
  const { label, icon: Icon, color } = DRIFT_LOOKS[mode];
  return <Icon role="img" aria-label={`${label} drift`} color={color} className={className} />;
}
