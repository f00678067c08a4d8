import { CircleCheck, CircleDot, CircleX, Clock, type LucideIcon, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { MotionStatus } from "@/lib/core/records/motion.ts";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";

const LOOKS: Record<MotionStatus, { label: string; icon: LucideIcon; tone: BadgeTone }> = {
  open: { label: "Waiting", icon: CircleDot, tone: "accent" },
  ratified: { label: "Approved", icon: CircleCheck, tone: "success" },
  rejected: { label: "Refused", icon: CircleX, tone: "danger" },
  expired: { label: "Expired", icon: Clock, tone: "neutral" },
  superseded: { label: "Expired", icon: Clock, tone: "neutral" },
  withdrawn: { label: "Withdrawn", icon: Undo2, tone: "neutral" },
};

export function RequestStatus({ status, lapsed }: { status: MotionStatus; lapsed?: string }): ReactNode {
  const { label, icon, tone } = LOOKS[status];
  return (
    <Badge tone={tone} icon={icon}>
      {lapsed && status === "expired" ? "Lapsed" : label}
    </Badge>
  );
}
