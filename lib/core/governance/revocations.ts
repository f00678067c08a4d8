import { grantKey } from "../checks/lapse.ts";
import { listedAgents } from "../checks/listed.ts";
import type { Revocation, Revocations } from "../checks/state.ts";
import { isJsonObject, type JsonObject, own } from "../records/json.ts";
import type { StopTarget } from "../records/motion.ts";
import type { Policy } from "../records/policy.ts";
import type { Governance, Returns } from "./state.ts";

/** Only the entry `{}` in a patch's `agents` reinstates a revoked agent. */
export function asksReturn(patch: JsonObject, agent: string): boolean {
  const entry = isJsonObject(patch.agents) ? own(patch.agents, agent) : undefined;
  return isJsonObject(entry) && Object.keys(entry).length === 0;
}

/** `proposedAt` is the index of the amendment's motion. */
export function returnsOf(
  { semantics, revocations }: Pick<Governance, "semantics" | "revocations">,
  patch: JsonObject,
  proposedAt: number,
): Returns {
  const returns: Returns = { returned: [], stillRevoked: [] };
  for (const [agent, entry] of Object.entries(isJsonObject(patch.agents) ? patch.agents : {})) {
    const revocation = entry ? revocations.revokedBy.get(agent) : undefined;
    if (!revocation) continue;
    const isBack = !semantics.explicitReturns || (asksReturn(patch, agent) && proposedAt > revocation.index);
    returns[isBack ? "returned" : "stillRevoked"].push(agent);
  }
  return returns;
}

export function afterAmendment(
  revocations: Revocations,
  { before, after, returned, index }: { before: Policy; after: Policy; returned: string[]; index: number },
): Revocations {
  let { agents, revokedBy, grantsBefore } = revocations;
  for (const agent of returned) [agents, revokedBy] = [agents.without(agent), revokedBy.without(agent)];
  // A removed agent must not carry on as an unlisted one, free of its role.
  for (const agent of Object.keys(before.agents ?? {})) {
    if (!own(after.agents, agent)) grantsBefore = grantsBefore.with(agent, index);
  }
  return { ...revocations, agents, revokedBy, grantsBefore };
}

export function afterStop(governance: Governance, target: StopTarget, by: Revocation): Revocations {
  const { revocations } = governance;
  if ("grant" in target) {
    return { ...revocations, grants: revocations.grants.with(grantKey(target.trajectory, target.grant)) };
  }
  let { agents, revokedBy } = revocations;
  for (const agent of "all" in target ? listedAgents(governance).keys() : [target.agent]) {
    [agents, revokedBy] = [agents.with(agent), revokedBy.with(agent, by)];
  }
  return "all" in target
    ? { ...revocations, agents, revokedBy, allBefore: by.index, everything: by }
    : { ...revocations, agents, revokedBy, grantsBefore: revocations.grantsBefore.with(target.agent, by.index) };
}
