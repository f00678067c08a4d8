import type { Governance } from "../../governance/state.ts";
import { agentLapse } from "../../kernel/lapse.ts";
import type { RevocationTarget } from "../../records/motion.ts";

export interface AgentState {
  status: "active" | "suspended" | "revoked";
  /** The stop behind it. */
  motion?: string;
}

/** A revocation that one signature has put in force, and that a quorum has yet to decide. */
export interface OpenStop {
  motion: string;
  target: RevocationTarget;
}

function names(target: RevocationTarget, agent: string): boolean {
  return "all" in target || ("agent" in target && target.agent === agent);
}

export function openStops({ motions }: Governance): OpenStop[] {
  return [...motions].flatMap(([motion, { suspends, closed, record }]) =>
    suspends && !closed && record.body.kind === "revocation" ? [{ motion, target: record.body.target }] : [],
  );
}

/** The status is the kernel's own answer. */
export function agentStateOf(governance: Governance, agent: string): AgentState {
  const lapse = agentLapse(governance.revocations, agent);
  if (!lapse) return { status: "active" };
  if (lapse === "suspended") {
    return { status: lapse, motion: openStops(governance).find(({ target }) => names(target, agent))?.motion };
  }
  const revoking = [...governance.motions.values()].findLast(
    ({ closed, record: { body } }) =>
      closed?.status === "ratified" && body.kind === "revocation" && names(body.target, agent),
  );
  return { status: "revoked", motion: revoking?.record.id };
}
