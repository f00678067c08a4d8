import { canonicalJson } from "../crypto/canonical.ts";
import { sha256Hex } from "../crypto/hash.ts";
import type { MotionRecord } from "../records/record.ts";
import type { Governance, Motion, MotionIndex } from "./state.ts";

export const DAY = 86_400_000;

type Proposal = Pick<MotionRecord, "proposer" | "body">;

function proposalKey({ proposer, body }: Proposal): string {
  return sha256Hex(canonicalJson([proposer, body]));
}

export function changesPolicy({ record: { body } }: Motion): boolean {
  return body.kind === "amendment" || (body.kind === "revocation" && "rule" in body.target);
}

export function indexed({ onPolicy, byProposal, byAgent }: MotionIndex, motion: Motion): MotionIndex {
  const { id, proposer, time } = motion.record;
  if ("agent" in proposer) {
    const earlier = byAgent.get(proposer.agent);
    const until = Math.max(motion.expires, Date.parse(time) + DAY, earlier?.until ?? 0);
    byAgent = byAgent.with(proposer.agent, { id, until, earlier });
  }
  return {
    onPolicy: changesPolicy(motion) ? onPolicy.with(id) : onPolicy,
    byProposal: byProposal.with(proposalKey(motion.record), id),
    byAgent,
  };
}

export function latestLike({ motions, motionIndex }: Governance, proposal: Proposal): Motion | undefined {
  return motions.get(motionIndex.byProposal.get(proposalKey(proposal)) ?? "");
}

/** At least those of an agent's motions that have not reached their deadline, or are less than a day old. */
export function recentMotionsOf({ motions, motionIndex }: Governance, agent: string, now: number): Motion[] {
  const found: Motion[] = [];
  for (let next = motionIndex.byAgent.get(agent); next && next.until > now; next = next.earlier) {
    found.push(motions.get(next.id)!);
  }
  return found;
}
