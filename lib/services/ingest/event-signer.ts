import { signingKey } from "../../core/transitions/events.ts";
import type { Trajectory } from "../../core/transitions/trajectory.ts";
import { listedAgentFor } from "../../core/checks/grants.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { EventBatch } from "../../core/records/step.ts";

export interface EventSigner {
  caller: string;
  key: string;
}

const provenKeys = new WeakMap<EventBatch, string>();

/** The key of `agent` that signed a batch, if one did. It is asked several times, and verified once. */
export function keyOfBatch(policy: Policy, agent: string, batch: EventBatch): string | undefined {
  const proven = provenKeys.get(batch);
  if (proven !== undefined && own(policy.agents, agent)?.keys?.includes(proven)) return proven;
  const key = signingKey(policy, agent, batch);
  if (key !== undefined) provenKeys.set(batch, key);
  return key;
}

/** The listed agent whose key signed a batch: its own agent, or the one that stands for it. */
export function signerOf(policy: Policy, trajectory: Trajectory, batch: EventBatch): EventSigner {
  const { agent, events } = batch;
  const grant = events[0]?.grant;
  const standing = listedAgentFor(policy, trajectory, { agent, grant });
  const key = standing === undefined ? undefined : keyOfBatch(policy, standing, batch);
  if (standing !== undefined && key !== undefined) return { caller: standing, key };

  // Until an unlisted agent's delegation arrives, nobody stands for it. Whoever could is told to come back.
  const awaitsGrant = standing === undefined || (grant !== undefined && !trajectory.steps.has(grant));
  if (!own(policy.agents, agent) && awaitsGrant) {
    if (Object.keys(policy.agents ?? {}).some((id) => keyOfBatch(policy, id, batch) !== undefined)) {
      throw new HoldfastError("not_yet", `No delegation to ${agent} has arrived in this trajectory yet.`);
    }
  }
  throw new HoldfastError("bad_signature", `The stated head is not signed by a key that stands for ${agent}.`);
}
