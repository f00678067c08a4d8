import { isSuspended } from "../checks/lapse.ts";
import { isJsonObject } from "../records/json.ts";
import type { MotionBody } from "../records/motion.ts";
import { policyAfter } from "./motions.ts";
import { returnsOf } from "./revocations.ts";
import type { Governance, SideEffects } from "./state.ts";
import { stopsWithQuorum } from "./stops.ts";

export const NO_SIDE_EFFECTS: SideEffects = { returned: [], stillRevoked: [], stillStopped: [], finalStops: [] };

/** If the motion at `proposedAt` were ratified now. Without that index, it is one that is yet to be proposed. */
export function sideEffectsOf(governance: Governance, body: MotionBody, proposedAt: number = Infinity): SideEffects {
  if (body.kind !== "amendment") return NO_SIDE_EFFECTS;
  const returns = returnsOf(governance, body.patch, proposedAt);
  const changesVoting = "authorities" in body.patch || "ratification" in body.patch;
  const answersRevocation = returns.returned.length > 0 || isJsonObject(body.patch.enrolment);
  const reopens = answersRevocation && proposedAt > (governance.revocations.everything?.index ?? Infinity);
  return {
    ...returns,
    ...(reopens && { reopensEnrolment: true }),
    stillStopped: returns.returned.filter((agent) => isSuspended(governance.revocations, agent)),
    finalStops:
      changesVoting && governance.revocations.suspended.size > 0
        ? stopsWithQuorum(governance, policyAfter(governance.policy, body)!)
        : [],
  };
}
