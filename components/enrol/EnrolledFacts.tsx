import type { ReactNode } from "react";
import type { EndCause } from "@/lib/core/checks/listed.ts";
import type { AgentRow } from "@/lib/services/agents/list-agents.ts";
import type { EnrolledView } from "@/lib/services/enrolment/view-enrolled.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { EndAgent } from "./EndAgent.tsx";

const CAUSES: Record<EndCause, string> = {
  left: "Its person left the policy.",
  withdrawn: "The policy stopped giving its person that role.",
  ended: "It logged out, or a person ended it.",
  lost: "A recovery ended it, since records of its credential were lost.",
};

export function Expiry({ enrolled: { expires, hasExpired, ended } }: { enrolled: EnrolledView }): ReactNode {
  return (
    <>
      {ended ? "Ended" : hasExpired ? "Expired" : "Expires"} <Time value={ended?.time ?? expires} format="relative" />
    </>
  );
}

export function EnrolledNotice({ enrolled: { ended, hasExpired } }: { enrolled: EnrolledView }): ReactNode {
  if (ended) {
    return (
      <Notice title="This agent has ended, for good.">{CAUSES[ended.cause]} A new login makes a new agent.</Notice>
    );
  }
  return (
    hasExpired && (
      <Notice tone="warning" title="Its credential has expired.">
        To go on as this agent, its owner runs <code className="font-mono">holdfast login</code> on the same laptop.
      </Notice>
    )
  );
}

export function EndIfEnrolled({ agent: { id, enrolled }, size }: { agent: AgentRow; size?: "sm" }): ReactNode {
  return (
    enrolled && !enrolled.ended && <EndAgent agent={id} person={enrolled.person} name={enrolled.name} size={size} />
  );
}
