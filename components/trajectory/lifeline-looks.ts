import {
  ChevronsDown,
  CircleHelp,
  CircleOff,
  Clock,
  type LucideIcon,
  Minus,
  Pencil,
  Plus,
  RotateCcw,
  ShieldCheck,
  Stamp,
  Zap,
} from "lucide-react";
import type { ConstraintKind, MarkKind } from "@/lib/drift/constraints.ts";
import type { LifeState } from "@/lib/drift/lifelines.ts";
import type { DrawnLifeline } from "@/lib/services/trajectories/summarise-trajectory.ts";
import type { BadgeTone } from "../ui/Badge.tsx";
import { formatCount } from "../ui/format.ts";

/** Each state has a stroke of its own, so none is told by colour alone. */
export const STATE_LOOKS: Record<LifeState, { label: string; stroke: string; tone: BadgeTone }> = {
  in_force: { label: "In force", stroke: "border-t-2 border-success/70", tone: "success" },
  softened: { label: "Softened", stroke: "border-t-2 border-dashed border-warning", tone: "warning" },
  lost: { label: "Lost", stroke: "border-t-2 border-dotted border-danger", tone: "danger" },
  broken: { label: "Broken", stroke: "border-t-5 border-danger", tone: "danger" },
  absent: { label: "Not in force", stroke: "border-t border-line-strong", tone: "neutral" },
};

const OF_POLICY = "border-line-strong bg-surface text-ink";

export const MARK_LOOKS: Record<MarkKind, { label: string; icon: LucideIcon; look: string }> = {
  realised: { label: "Realised", icon: Zap, look: "border-danger bg-danger text-surface" },
  prevented: { label: "Prevented", icon: ShieldCheck, look: "border-success bg-success-soft text-success" },
  lost: { label: "Dropped in a handoff", icon: CircleOff, look: "border-danger bg-danger-soft text-danger" },
  softened: { label: "Softened in a handoff", icon: ChevronsDown, look: "border-warning bg-warning-soft text-warning" },
  unsure: { label: "Unsure", icon: CircleHelp, look: OF_POLICY },
  restored: { label: "Handed on whole again", icon: RotateCcw, look: OF_POLICY },
  excepted: { label: "Excepted", icon: Stamp, look: OF_POLICY },
  added: { label: "Added", icon: Plus, look: OF_POLICY },
  amended: { label: "Amended", icon: Pencil, look: OF_POLICY },
  removed: { label: "Removed", icon: Minus, look: OF_POLICY },
  expired: { label: "Expired", icon: Clock, look: OF_POLICY },
};

const KIND_NAMES: Record<ConstraintKind, string> = {
  rule: "Rule",
  "task-rule": "Task rule",
  label: "Label",
  combination: "Combination",
  boundary: "Boundary",
  scope: "Scope",
  reserved: "Reserved",
  check: "Check",
};

export function titleOf({ kind, name }: Pick<DrawnLifeline, "kind" | "name">): string {
  return kind === name ? KIND_NAMES[kind] : `${KIND_NAMES[kind]} ${name}`;
}

/** Describes the lifeline for screen readers. */
export function describeLifeline({ stretches, counts }: DrawnLifeline): string {
  const states = stretches
    .slice(0, 10)
    .map(({ from, state }) => `${STATE_LOOKS[state].label} from step ${formatCount(from + 1)}.`);
  const marks = Object.entries(counts).map(
    ([kind, count]) => `${MARK_LOOKS[kind as MarkKind].label}: ${formatCount(count)}.`,
  );
  return [...states, ...marks].join(" ");
}
