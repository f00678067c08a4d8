// Giving a standing approval, and taking it back.
import { canonicalJson } from "../crypto/canonical.ts";
import { verifyByKey } from "../crypto/keys.ts";
import { voteMessage } from "../crypto/messages.ts";
import { HoldfastError } from "../records/errors.ts";
import { own } from "../records/json.ts";
import { indexOfMotion } from "../records/motion.ts";
import { isPresent } from "../records/people.ts";
import type { Policy } from "../records/policy.ts";
import {
  GOVERNANCE_CHAIN,
  type Place,
  type RetractionRecord,
  type StandingRecord,
  type VoteRecord,
} from "../records/record.ts";
import { answersTo, mayAnswerAny, panelOf, requestOf } from "./exception-tally.ts";
import { motionDigest } from "./motions.ts";
import { END_CLAUSES, standingEnd } from "./standing-end.ts";
import type { StandingApproval } from "./standing-index.ts";
import { assertOffered, narrowestTerms, standingOffer } from "./standing-terms.ts";
import { type Governance, type Motion, versionBefore } from "./state.ts";

/** The approvals that ratified an exception. */
export function ratifyingVotes(governance: Governance, motion: Motion): VoteRecord[] {
  if (motion.closed?.status !== "ratified") return [];
  const { index, time } = motion.closed;
  const counting = answersTo(motion, versionBefore(governance, index).policy, Date.parse(time));
  return counting.filter(({ vote }) => vote === "approve");
}

/** What a ratified exception gives beyond its one action, if all who approved it gave terms. */
export function givenBy(
  governance: Governance,
  motion: Motion,
): Pick<StandingRecord, "motion" | "approvals"> | undefined {
  if (!motion.votes.some(({ standing }) => standing)) return undefined;
  const votes = ratifyingVotes(governance, motion);
  if (!narrowestTerms(votes)) return undefined;
  const { id, version, body, proposer } = motion.record;
  const approvals = votes.map(({ authority, standing, key, signature }) => ({
    authority,
    standing: standing!,
    key,
    signature,
  }));
  return { motion: { id, version, body, proposer }, approvals };
}

export function approvalFrom(given: Pick<StandingRecord, "motion" | "approvals" | "index" | "time">): StandingApproval {
  const { motion, approvals, index, time } = given;
  const signers = approvals.map(({ authority, key }) => ({ authority, key }));
  return { motion, agent: requestOf(motion).listed, terms: narrowestTerms(approvals)!, signers, index, time };
}

/** It checks every signature again, so that a bundle without the exception's trajectory still proves the approval. */
export function proposeStanding(
  governance: Governance,
  { motion, approvals }: Pick<StandingRecord, "motion" | "approvals">,
  place: Place,
): StandingRecord {
  const terms = narrowestTerms(approvals);
  const chain = terms?.reach === "project" ? GOVERNANCE_CHAIN : requestOf(motion).trajectory;
  const isNew = (indexOfMotion(motion.id) ?? Infinity) < place.index && !governance.standing.byId.has(motion.id);
  if (!governance.semantics.approvers || !terms || !isNew || place.chain !== chain) {
    throw new HoldfastError("invalid", `Exception ${motion.id} gives no new standing approval in this chain.`);
  }
  const digest = motionDigest(governance.ledger, motion);
  for (const { authority, standing, key: publicKey, signature } of approvals) {
    // An earlier voter's terms may have run out meanwhile, which the approval's own end shows.
    assertOffered(standing, standingOffer({ body: motion.body, time: place.time }), "");
    if (!verifyByKey({ publicKey, message: voteMessage(digest, "approve", { standing }), signature })) {
      throw new HoldfastError("bad_signature", `No key of ${authority} signed these terms for this exception.`);
    }
  }
  const record: StandingRecord = { ...place, kind: "standing", motion, approvals };
  const end = standingEnd(approvalFrom(record), governance, Date.parse(place.time));
  if (end) throw new HoldfastError("closed", `Standing approval ${motion.id} is over: ${END_CLAUSES[end]}.`);
  return record;
}

/** For a verifier that holds the exception: is this what the vote just before it gave? */
export function assertGivenBy(governance: Governance, exception: Motion | undefined, record: StandingRecord): void {
  const { motion, approvals, index } = record;
  const given = exception?.closed?.index === index - 1 ? givenBy(governance, exception) : undefined;
  if (given && canonicalJson(given) === canonicalJson({ motion, approvals })) return;
  throw new HoldfastError(
    "invalid",
    `The record before it did not ratify exception ${motion.id} with these approvals.`,
  );
}

/** Whoever could have given it, its agent's owner, or an authority. It only takes authority away. */
export function mayRetract({ motion }: StandingApproval, policy: Policy, person: string, now: number): boolean {
  const panel = panelOf(motion, policy, now);
  if (own(policy.authorities, person) || mayAnswerAny(motion, panel, person)) return true;
  return person === panel.owner && isPresent(policy, person, now);
}

export function proposeRetraction(
  { policy }: Governance,
  approval: StandingApproval | undefined,
  { motion, person }: Pick<RetractionRecord, "motion" | "person">,
  place: Place,
): RetractionRecord {
  if (!approval) throw new HoldfastError("not_found", `There is no standing approval ${motion}.`);
  if (!mayRetract(approval, policy, person, Date.parse(place.time))) {
    throw new HoldfastError(
      "forbidden",
      "Only somebody who could have given a standing approval, its agent's owner or an authority may take it back.",
    );
  }
  if (approval.retraction) throw new HoldfastError("closed", `Standing approval ${motion} was already taken back.`);
  return { ...place, kind: "retraction", motion, person };
}
