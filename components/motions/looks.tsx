import {
  Ban,
  CircleCheck,
  CircleDot,
  CircleX,
  Clock,
  Eraser,
  FilePen,
  History,
  LifeBuoy,
  LockOpen,
  type LucideIcon,
  Ticket,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import type { MotionKind, MotionStatus } from "@/lib/core/records/motion.ts";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";

export const KIND_LOOKS: Record<MotionKind, { label: string; icon: LucideIcon }> = {
  amendment: { label: "Amendment", icon: FilePen },
  revocation: { label: "Revocation", icon: Ban },
  exception: { label: "Exception", icon: Ticket },
  erasure: { label: "Erasure", icon: Eraser },
  release: { label: "Release", icon: LockOpen },
  recovery: { label: "Recovery", icon: LifeBuoy },
};

const STATUS_LOOKS: Record<MotionStatus, { label: string; icon: LucideIcon; tone: BadgeTone }> = {
  open: { label: "Open", icon: CircleDot, tone: "accent" },
  ratified: { label: "Ratified", icon: CircleCheck, tone: "success" },
  rejected: { label: "Rejected", icon: CircleX, tone: "danger" },
  expired: { label: "Expired", icon: Clock, tone: "neutral" },
  superseded: { label: "Superseded", icon: History, tone: "neutral" },
  withdrawn: { label: "Withdrawn", icon: Undo2, tone: "neutral" },
};

export function StatusBadge({ status }: { status: MotionStatus }): ReactNode {
  const { label, icon, tone } = STATUS_LOOKS[status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
