import type { Governance } from "../../core/governance/state.ts";
import { stopsOn } from "../../core/governance/stops.ts";
import { agentLapse } from "../../core/checks/lapse.ts";
import type { Agent } from "../../core/records/policy.ts";
import type { AgentActivity } from "../../ledger/projections/queries/counters.ts";

export interface AgentState {
  status: "active" | "suspended" | "revoked";
  /** The stop or the recovery that revoked it. */
  motion?: string;
  /** The stops in force that cover it, where there are any. It is held until each is rejected. */
  stops?: string[];
}

/** The status comes from the code that judges the agent's steps. */
export function agentStateOf(governance: Governance, agent: string): AgentState {
  const lapse = agentLapse(governance.revocations, agent);
  if (!lapse) return { status: "active" };
  const stops = [...stopsOn(governance, { agent }), ...stopsOn(governance, { all: true })].map(
    ({ record }) => record.id,
  );
  if (lapse === "suspended") return { status: lapse, stops };
  const motion = governance.revocations.revokedBy.get(agent)?.motion;
  return { status: "revoked", motion, ...(stops.length > 0 && { stops }) };
}

/** It is on a trial run, or has never asked the gate before acting. A stop does not reach it. */
export function isOnlyObserved(listing: Agent | undefined, activity: AgentActivity | undefined): boolean {
  return listing?.mode === "observe" || activity?.enforced === 0;
}
