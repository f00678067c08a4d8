import { listedAgent, type Roster } from "../checks/listed.ts";
import { chainHash } from "../crypto/hash.ts";
import { eventsMessage } from "../crypto/messages.ts";
import { verifySignature } from "../crypto/signature.ts";
import type { BatchSignature } from "../records/record.ts";
import { eventHead, type Trajectory } from "./trajectory.ts";

/** A run of an agent's events, as hashes. */
export interface EventRun {
  agent: string;
  from: number;
  hashes: string[];
}

/** The key of `agent` that signed this head, if one did. */
export function signingKey(
  roster: Roster,
  agent: string,
  { head, signature }: Omit<BatchSignature, "key">,
): string | undefined {
  const message = eventsMessage(head);
  return listedAgent(roster, agent)?.keys?.find((publicKey) => verifySignature({ publicKey, message, signature }));
}

export function eventCount(trajectory: Trajectory, agent: string): number {
  return trajectory.events.get(agent)?.length ?? 0;
}

/** The head that a run leads to. It must start within the recorded chain. */
export function headAfter(trajectory: Trajectory, { agent, from, hashes }: EventRun): string {
  return hashes.reduce((head, hash) => chainHash(head, hash), eventHead(trajectory, agent, from));
}

/** Does the run differ from the recorded chain where the two overlap? */
export function diverges(trajectory: Trajectory, { agent, from, hashes }: EventRun): boolean {
  const recorded = trajectory.events.get(agent)?.slice(from, from + hashes.length) ?? [];
  return recorded.some(({ step }, offset) => step.event?.hash !== hashes[offset]);
}
