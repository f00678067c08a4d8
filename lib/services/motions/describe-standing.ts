import { fingerprint } from "../../core/crypto/keys.ts";
import { type Governance, type Motion, versionBefore } from "../../core/governance/state.ts";
import { secondVotes } from "../../core/governance/stops.ts";
import { countingVotes, recusedFrom } from "../../core/governance/tally.ts";
import { own } from "../../core/records/json.ts";
import type { VoteChoice } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { VoteRecord } from "../../core/records/record.ts";
import { nameAt, nameOf } from "../people/names.ts";

export interface CastVote {
  index: number;
  time: string;
  authority: string;
  name: string;
  vote: VoteChoice;
  signedWith: "passkey" | "key file";
  fingerprint: string;
  /** Why it no longer counts. */
  void?: string;
  /** How its authority may vote again, on a stop that has no voter left. */
  again?: VoteChoice[];
}

/** An authority with no vote that counts. */
export interface Absentee {
  id: string;
  name: string;
  /** Why they may not vote. */
  barred?: string;
}

export interface Standing {
  votes: CastVote[];
  absentees: Absentee[];
}

/** Who has voted and who has not: now, or for a closed motion at the moment that it closed. */
export function standingOf(governance: Governance, motion: Motion): Standing {
  const { policy } = versionBefore(governance, countedAt(motion));
  const counting = countingVotes(motion, policy);
  const votes = motion.votes.map((record): CastVote => {
    const { index, time, authority, vote, key } = record;
    const name = nameAt(governance, authority, index);
    const signedWith = key.startsWith("passkey:") ? "passkey" : "key file";
    const reason = counting.includes(record) ? undefined : whyVoid(governance, policy, motion, record);
    const again = reason ? [] : secondVotes(governance, motion, authority);
    return {
      index,
      time,
      authority,
      name,
      vote,
      signedWith,
      fingerprint: fingerprint(key),
      void: reason,
      ...(again.length > 0 && { again }),
    };
  });
  const absentees = Object.keys(policy.authorities ?? {})
    .filter((id) => !counting.some(({ authority }) => authority === id))
    .map((id) => ({ id, name: nameOf(policy, id), barred: whyBarred(governance, policy, motion, id) }));
  return { votes, absentees };
}

/** A stop that a lowered quorum ratified was counted under the version that lowered it. */
function countedAt({ closed, votes }: Motion): number {
  if (!closed) return Infinity;
  return closed.status === "ratified" && closed.index !== votes.at(-1)?.index ? closed.index + 1 : closed.index;
}

function whyVoid(governance: Governance, policy: Policy, motion: Motion, { authority, key }: VoteRecord): string {
  const keys = own(policy.authorities, authority)?.keys;
  if (!keys) return "is no longer an authority";
  if (!keys.includes(key)) return "signed with a key that has since been removed";
  return whyBarred(governance, policy, motion, authority) ?? "has voted again since";
}

function whyBarred(governance: Governance, policy: Policy, motion: Motion, id: string): string | undefined {
  const { proposer } = motion.record;
  if (recusedFrom(motion, policy).includes(id)) {
    if ("agent" in proposer) return `owns ${proposer.agent}, which proposed it`;
    const then = nameAt(governance, id, motion.record.index);
    return then === nameOf(policy, id) ? "proposed it" : `has the id under which ${then} proposed it`;
  }
  return own(policy.authorities, id)?.keys.length === 0 ? "has no key in the policy" : undefined;
}
