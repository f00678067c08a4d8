import { checkedDigest, withRevealedBody } from "../../authoring/check-motion.ts";
import { type Answer, answerMessage, saltAnswer } from "../../authoring/ballot.ts";
import type { VoteChoice } from "../../core/records/motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import type { SigningSession } from "./signing-session.ts";

/** On the ledger that the session is connected to, whichever the answer names. */
export function digestAt({ ledger }: SigningSession, motion: FullAnswer, vote?: VoteChoice): string {
  return checkedDigest({ ...motion, ledger }, { vote });
}

/** Gives the motion as the vote leaves it. */
export async function signAndVote(session: SigningSession, motion: FullAnswer, answer: Answer): Promise<FullAnswer> {
  const salted = saltAnswer(answer);
  const signed = motion.isMasked ? withRevealedBody(motion, (await session.reveal(motion.id)).body) : motion;
  const signature = session.signer.sign(answerMessage(digestAt(session, signed, answer.vote), salted));
  const after = await session.vote(motion.id, { ...salted, authority: session.authority, signature });
  // A vote on a stop changes nothing else that holds its target.
  return { ...after, ...(motion.stop && { stop: motion.stop }) };
}
