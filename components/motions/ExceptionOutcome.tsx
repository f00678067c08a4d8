import type { ReactNode } from "react";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { Escalation } from "@/lib/services/motions/view-motion.ts";
import { Notice } from "../ui/Notice.tsx";

/** What has come of an exception that is no longer open. */
export function ExceptionOutcome({ motion, escalation }: { motion: MotionAnswer; escalation: Escalation }): ReactNode {
  const { isUsed, isBlocked, lapse } = escalation;
  const blocked = "The same action is now blocked in this trajectory, whichever agent sends it.";
  if (motion.status === "ratified") {
    const unused = lapse
      ? `It was not used, and no longer can be: ${lapse}.`
      : isBlocked
        ? `It was not used. Another exception was rejected since. ${blocked}`
        : "The agent has not used it yet.";
    return (
      <Notice tone={isUsed || !(lapse || isBlocked) ? "success" : undefined} title="Ratified">
        {isUsed ? "The agent has used it." : unused}
      </Notice>
    );
  }
  if (motion.status === "rejected") {
    return <Notice title="Rejected">Too few voters were left to ratify it. {isBlocked && blocked}</Notice>;
  }
  if (lapse) return <Notice title="It has lapsed">Nobody can vote on it, because {lapse}.</Notice>;
  return (
    <Notice title={motion.status === "withdrawn" ? "Its proposer withdrew it" : "It expired without a quorum"}>
      {isBlocked
        ? `A person voted against this action. ${blocked}`
        : "It admits nothing. While its work goes on, the agent can ask again."}
    </Notice>
  );
}
