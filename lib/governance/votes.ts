import { verifyByKey } from "../crypto/keys.ts";
import { voteMessage } from "../crypto/messages.ts";
import { HoldfastError } from "../records/errors.ts";
import { own } from "../records/json.ts";
import type { Policy } from "../records/policy.ts";
import type { Place, VoteRecord } from "../records/record.ts";
import { assertOpen, closeMotion } from "./motions.ts";
import type { Motion } from "./state.ts";
import { countingVotes, isStop, outcomeOf, recusedFrom, tallyOf } from "./tally.ts";

export type Ballot = Pick<VoteRecord, "authority" | "vote" | "signature">;

/** Checks a ballot under the policy in force before the motion, and says what it decides. */
export function proposeVote(policy: Policy, motion: Motion, ballot: Ballot, place: Place): VoteRecord {
  const { authority, vote, signature } = ballot;
  const keys = own(policy.authorities, authority)?.keys;
  if (!keys) throw new HoldfastError("not_eligible", `${authority} is no authority, and only authorities vote.`);
  const message = voteMessage(motion.record.digest, vote);
  const key = keys.find((publicKey) => verifyByKey({ publicKey, message, signature }));
  if (key === undefined) {
    throw new HoldfastError("bad_signature", `No key of ${authority} signed this vote on this motion.`);
  }
  assertOpen(motion, policy, place.time);
  if (recusedFrom(motion, policy).includes(authority)) {
    throw new HoldfastError("not_eligible", `${authority} proposed this motion, or owns the agent that did.`);
  }
  if (countingVotes(motion, policy).some((earlier) => earlier.authority === authority)) {
    throw new HoldfastError("already_voted", `${authority} has already voted on this motion.`);
  }
  const { id } = motion.record;
  const record: VoteRecord = { ...place, kind: "vote", motion: id, authority, vote, key, signature, outcome: "open" };
  return { ...record, outcome: outcomeOf(tallyOf(withVote(motion, record), policy, Date.parse(place.time))) };
}

function withVote(motion: Motion, vote: VoteRecord): Motion {
  const suspends = motion.suspends || (vote.vote === "approve" && isStop(motion.record.body));
  return { ...motion, votes: [...motion.votes, vote], suspends };
}

export function applyVote(policy: Policy, motion: Motion, vote: VoteRecord): Motion {
  const voted = withVote(motion, vote);
  return vote.outcome === "open" ? voted : closeMotion(voted, policy, vote.outcome, vote);
}
