import { hasEnded } from "../checks/lapse.ts";
import type { EndCause } from "../checks/listed.ts";
import { HoldfastError } from "../records/errors.ts";
import { millisecondsAt } from "../records/time.ts";
import type { Governance } from "./state.ts";

/** Why an enrolled agent's credential no longer works, in words for its person. */
export function deadCredential(governance: Governance, id: string, now: number): HoldfastError | undefined {
  const agent = governance.enrolled.get(id);
  if (!agent) return undefined;
  const refusal = (credential: string, message: string): HoldfastError =>
    new HoldfastError("unauthenticated", message, { credential });
  if (hasEnded(governance.revocations, id, now)) {
    return refusal("ended", `Agent ${id} has ended: ${END_CLAUSES[agent.ended?.cause ?? "left"]}`);
  }
  if (now < agent.expires) return undefined;
  const day = new Date(agent.expires).toISOString().slice(0, 10);
  return refusal("expired", `The credential of ${id} expired on ${day}. Run holdfast login to go on as that agent.`);
}

const END_CLAUSES: Record<EndCause, string> = {
  left: "its person left the policy. An authority can add them again, and they can then run holdfast login.",
  withdrawn: "the policy stopped giving its person that role. Run holdfast login to see which roles are open.",
  ended: "it logged out, or a person ended it. Run holdfast login to enrol this laptop again.",
  lost: "the gate lost records of its credential. Run holdfast login to enrol this laptop again.",
};

/** For a record that an agent's token or key vouches for. A look back takes the record's word for it. */
export function assertLiveCredential(governance: Governance, agent: string | undefined, time: string): void {
  if (agent === undefined || governance.enrolled.size === 0 || governance.before !== undefined) return;
  const dead = deadCredential(governance, agent, millisecondsAt(time));
  if (dead) throw dead;
}
