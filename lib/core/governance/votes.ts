import { verifyByKey } from "../crypto/keys.ts";
import { voteMessage } from "../crypto/messages.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { isPresent, keysOf } from "../records/people.ts";
import type { Policy } from "../records/policy.ts";
import type { Place, VoteRecord } from "../records/record.ts";
import { groundsOf, type Panel, type Signer } from "./answerers.ts";
import { withErased } from "./erasure.ts";
import { exceptionOutcome, mayAnswerAny, panelOf } from "./exception-tally.ts";
import { assertOpen, assertSoundBody, closeMotion } from "./motions.ts";
import { haveRulesChanged } from "./standing-end.ts";
import { assertOffered, standingOffer } from "./standing-terms.ts";
import { type Governance, type Motion, semanticsAt, versionOf } from "./state.ts";
import { secondVotes, stopOutcome } from "./stops.ts";
import { countingVotes, isStop, statusAfterVote, recusedFrom, tallyOf } from "./tally.ts";

export type SignedVote = Pick<VoteRecord, "authority" | "vote" | "standing" | "text" | "signature" | "erases">;

/** Checks a vote under the policy in force before the motion, and says what it decides. */
export function proposeVote(governance: Governance, motion: Motion, signed: SignedVote, place: Place): VoteRecord {
  const { policy, semantics, version } = governance;
  const { authority, vote, standing, text, signature } = signed;
  const { id, body, digest } = motion.record;
  const now = Date.parse(place.time);
  const message = voteMessage(digest, vote, signed);
  const key = votingKeys(policy, motion, authority, now).find((publicKey) =>
    verifyByKey({ publicKey, message, signature }),
  );
  if (key === undefined) {
    throw new HoldfastError("bad_signature", `No key of ${authority} signed this vote on this motion.`);
  }
  assertOpen(motion, policy, place.time);
  if (recusedFrom(motion, policy).includes(authority)) {
    throw new HoldfastError("not_eligible", `${authority} proposed this motion, or owns the agent that did.`);
  }
  if (body.kind === "exception") assertMayAnswer(motion, panelOf(motion.record, policy, now), { authority, key });
  const hasVoted = countingVotes(motion, policy, now).some((earlier) => earlier.authority === authority);
  if (hasVoted && !secondVotes(governance, motion, authority).includes(vote)) {
    throw new HoldfastError("already_voted", `${authority} has already voted on this motion.`);
  }
  assertSoundAnswer(governance, motion, signed, place.time);
  const cast = defined({ motion: id, authority, vote, standing, text, key, signature });
  const record: VoteRecord = { ...place, kind: "vote", ...cast, outcome: "open" };
  const voted = withVote(motion, record);
  if (body.kind === "exception") return { ...record, outcome: exceptionOutcome(voted, policy, record) };
  const outcome =
    voted.suspends && semantics.decidableStops
      ? stopOutcome(voted, policy, vote)
      : statusAfterVote(tallyOf(voted, policy, now));
  // An amendment that stayed open across policy versions was validated only against the first of them.
  if (outcome === "ratified" && body.kind === "amendment" && motion.record.version !== version) {
    assertSoundBody(policy, body, { needsAuthorities: true, semantics: semanticsAt(governance, motion.record.index) });
  }
  return withErased({ ...record, outcome }, body, signed.erases);
}

/** The keys under `people` sign exceptions and nothing else. */
function votingKeys(policy: Policy, { record }: Motion, id: string, now: number): string[] {
  const isException = record.body.kind === "exception";
  if (isException && isPresent(policy, id, now)) return keysOf(policy, id, now);
  const keys = own(policy.authorities, id)?.keys;
  if (keys) return keys;
  throw new HoldfastError(
    "not_eligible",
    isException
      ? `The policy does not list ${id}, or their access has ended.`
      : `${id} is no authority, and only authorities vote.`,
  );
}

function assertMayAnswer({ record }: Motion, panel: Panel, { authority, key }: Signer): void {
  if (mayAnswerAny(record, panel, authority, key)) return;
  const why = mayAnswerAny(record, panel, authority)
    ? "with this key, which does not sign for an authority"
    : authority === panel.owner
      ? "for their own agent: the policy leaves it to other people"
      : "because the policy leaves it to other people";
  throw new HoldfastError("not_eligible", `${authority} may not answer this request ${why}.`);
}

function assertSoundAnswer(governance: Governance, { record }: Motion, signed: SignedVote, time: string): void {
  const { vote, standing, text } = signed;
  if (standing === undefined && text === undefined) return;
  if (record.body.kind !== "exception" || !governance.semantics.approvers) {
    throw new HoldfastError("invalid", "Only a vote on an exception takes standing terms or a reason.");
  }
  if ((vote === "approve" ? text : standing) !== undefined) {
    throw new HoldfastError("invalid", "Standing terms go with an approval, and a reason with a no.");
  }
  if (!standing) return;
  assertOffered(standing, standingOffer(record), time);
  if (haveRulesChanged(groundsOf(record.body), versionOf(governance, record.version).policy, governance.policy)) {
    throw new HoldfastError("conflict", "A rule behind this request has changed since. It can only be approved once.");
  }
}

function withVote(motion: Motion, vote: VoteRecord): Motion {
  const suspends = motion.suspends || (vote.vote === "approve" && isStop(motion.record.body));
  return { ...motion, votes: [...motion.votes, vote], suspends };
}

export function applyVote(policy: Policy, motion: Motion, vote: VoteRecord): Motion {
  const voted = withVote(motion, vote);
  return vote.outcome === "open" ? voted : closeMotion(voted, policy, vote.outcome, vote);
}
