import { Check, type LucideIcon, OctagonX, SquareAsterisk, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Verdict } from "@/lib/core/records/decision.ts";
import { BADGE_SHAPE } from "./Badge.tsx";
import { classes } from "./classes.ts";

/** A tick, a square, a triangle and an octagon: no verdict is told by colour alone. `color` is for charts. */
export const VERDICT_LOOKS: Record<Verdict, { label: string; icon: LucideIcon; color: string }> = {
  admit: { label: "Admit", icon: Check, color: "var(--admit)" },
  redact: { label: "Redact", icon: SquareAsterisk, color: "var(--redact)" },
  escalate: { label: "Escalate", icon: TriangleAlert, color: "var(--escalate)" },
  block: { label: "Block", icon: OctagonX, color: "var(--block)" },
};

const SOFT: Record<Verdict, string> = {
  admit: "border-admit/20 bg-admit-soft text-admit",
  redact: "border-redact/20 bg-redact-soft text-redact",
  escalate: "border-escalate/20 bg-escalate-soft text-escalate",
  block: "border-block/20 bg-block-soft text-block",
};
const SOLID: Record<Verdict, string> = {
  ...SOFT,
  redact: "border-redact bg-redact text-surface",
  escalate: "border-escalate bg-escalate text-surface",
  block: "border-block bg-block text-surface",
};

interface VerdictBadgeProps {
  verdict: Verdict;
  /** True adds "prevented" to a verdict other than admit. False says that the action happened, on a solid colour. */
  enforced?: boolean;
  /** Leaves out "prevented", for dense lists. */
  compact?: boolean;
}

export function VerdictBadge({ verdict, enforced, compact }: VerdictBadgeProps): ReactNode {
  const { label, icon: Icon } = VERDICT_LOOKS[verdict];
  const realised = verdict !== "admit" && enforced === false;
  const prevented = verdict !== "admit" && enforced === true && !compact;
  return (
    <span
      title={realised ? `The verdict was ${verdict}, but the step was only observed.` : undefined}
      className={classes(BADGE_SHAPE, "relative", (realised ? SOLID : SOFT)[verdict])}
    >
      <Icon className="size-3" />
      {realised ? <span className="sr-only">{label}. </span> : label}
      {realised && "Not stopped: it happened"}
      {prevented && <span className="font-normal"> · prevented</span>}
    </span>
  );
}

/** The shape alone, where there is no room for the word. */
export function VerdictIcon({ verdict, className = "size-4" }: { verdict: Verdict; className?: string }): ReactNode {
  const { label, icon: Icon, color } = VERDICT_LOOKS[verdict];
  return <Icon role="img" aria-label={label} color={color} className={className} />;
}
