import { voteMessage } from "../../core/crypto/messages.ts";
import { checkedDigest } from "../../authoring/check-motion.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { VoteChoice } from "../../core/records/motion.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import type { SigningSession } from "./signing-session.ts";

/** On the ledger that the session is connected to, whichever the answer names. */
export function digestAt({ ledger }: SigningSession, motion: FullAnswer, vote?: VoteChoice): string {
  const { body, escalated: { action, salt } = {} } = motion;
  if (salt !== undefined && (body.kind !== "exception" || saltedHash(salt, action ?? null) !== body.action)) {
    throw new HoldfastError(
      "bad_signature",
      "The server showed another action than the motion admits. Nothing was signed.",
    );
  }
  return checkedDigest({ ...motion, ledger }, { vote });
}

/** Gives the motion as the vote leaves it. */
export async function signAndVote(session: SigningSession, motion: FullAnswer, vote: VoteChoice): Promise<FullAnswer> {
  const signature = session.signer.sign(voteMessage(digestAt(session, motion, vote), vote));
  const after = await session.vote(motion.id, { authority: session.authority, vote, signature });
  // A vote on a stop changes nothing else that holds its target.
  return { ...after, ...(motion.stop && { stop: motion.stop }) };
}
