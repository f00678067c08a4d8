import Link from "next/link";
import type { ReactNode } from "react";
import type { StopTarget } from "@/lib/core/records/motion.ts";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { isStoppable, observedSentence, rejectionSentences } from "@/lib/services/motions/describe-stop.ts";
import type { StopState } from "@/lib/services/motions/read-stop-state.ts";
import { Notice } from "../ui/Notice.tsx";

const MOST_LINKS = 10;

interface StopOutcomeProps {
  view: MotionView;
  target: StopTarget;
  stop: StopState;
}

/** What has come of a stop that is in force, ratified or rejected. */
export function StopOutcome({ view: { motion, suspends, closedBy }, target, stop }: StopOutcomeProps): ReactNode {
  if (motion.status === "rejected") {
    const others = [...new Set(stop.holds.flatMap((hold) => hold.motion ?? []))].slice(0, MOST_LINKS);
    return (
      <Notice tone={stop.holds.length > 0 ? "warning" : undefined} title="Rejected">
        {rejectionSentences(motion, target, stop).join(" ")}
        {others.map((id) => (
          <Link key={id} href={`/motions/${id}`} className="link ml-2 whitespace-nowrap">
            Open motion {id}
          </Link>
        ))}
      </Notice>
    );
  }
  const observed = observedSentence(stop);
  if (suspends) {
    return isStoppable(target, stop) ? (
      <Notice tone="warning" title="This stop is in force">
        Its target is suspended until the motion is ratified or rejected. {observed}
      </Notice>
    ) : (
      <Notice tone="warning" title="This stop is recorded, but holds nothing up">
        {observed}
      </Notice>
    );
  }
  return (
    <Notice tone={observed ? "warning" : "success"} title="Ratified">
      It revoked its target. {closedBy && "Its approvals became a quorum when the quorum was lowered. "}
      {observed}
    </Notice>
  );
}
