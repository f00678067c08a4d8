import { verifyByKey } from "../crypto/keys.ts";
import { voteMessage } from "../crypto/messages.ts";
import { HoldfastError } from "../records/errors.ts";
import { own } from "../records/json.ts";
import type { Policy } from "../records/policy.ts";
import type { Place, VoteRecord } from "../records/record.ts";
import { assertOpen, assertSoundBody, closeMotion } from "./motions.ts";
import { type Governance, type Motion, semanticsAt } from "./state.ts";
import { secondVotes, stopOutcome } from "./stops.ts";
import { countingVotes, isStop, statusAfterVote, recusedFrom, tallyOf } from "./tally.ts";

export type Ballot = Pick<VoteRecord, "authority" | "vote" | "signature">;

/** Checks a ballot under the policy in force before the motion, and says what it decides. */
export function proposeVote(governance: Governance, motion: Motion, ballot: Ballot, place: Place): VoteRecord {
  const { policy, semantics, version } = governance;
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
  const hasVoted = countingVotes(motion, policy).some((earlier) => earlier.authority === authority);
  if (hasVoted && !secondVotes(governance, motion, authority).includes(vote)) {
    throw new HoldfastError("already_voted", `${authority} has already voted on this motion.`);
  }
  const { id, body } = motion.record;
  const record: VoteRecord = { ...place, kind: "vote", motion: id, authority, vote, key, signature, outcome: "open" };
  const voted = withVote(motion, record);
  const outcome =
    voted.suspends && semantics.decidableStops
      ? stopOutcome(voted, policy, vote)
      : statusAfterVote(tallyOf(voted, policy, Date.parse(place.time)));
  // An amendment that stayed open across policy versions was validated only against the first of them.
  if (outcome === "ratified" && body.kind === "amendment" && motion.record.version !== version) {
    assertSoundBody(policy, body, { needsAuthorities: true, semantics: semanticsAt(governance, motion.record.index) });
  }
  return { ...record, outcome };
}

function withVote(motion: Motion, vote: VoteRecord): Motion {
  const suspends = motion.suspends || (vote.vote === "approve" && isStop(motion.record.body));
  return { ...motion, votes: [...motion.votes, vote], suspends };
}

export function applyVote(policy: Policy, motion: Motion, vote: VoteRecord): Motion {
  const voted = withVote(motion, vote);
  return vote.outcome === "open" ? voted : closeMotion(voted, policy, vote.outcome, vote);
}
