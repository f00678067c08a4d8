import { voteMessage } from "../../crypto/messages.ts";
import { saltedHash } from "../../engine/seal.ts";
import { motionDigest } from "../../governance/motions.ts";
import { HoldfastError } from "../../records/errors.ts";
import type { VoteChoice } from "../../records/motion.ts";
import type { MotionAnswer } from "../../services/motion-state.ts";
import type { ReadMotion } from "../../services/read-motion.ts";
import type { Desk } from "./desk.ts";

/** The digest of the motion as it is shown. A server that shows one motion cannot get a signature for another. */
export function checkedDigest(desk: Desk, motion: ReadMotion["answer"]): string {
  const { title, reason, cites, salt = "", text } = motion;
  const digest = motionDigest(desk.ledger, motion);
  const hasWords = title !== undefined || reason !== undefined || cites !== undefined;
  if (digest === motion.digest && (!hasWords || saltedHash(salt, { title, reason, cites }) === text)) return digest;
  throw new HoldfastError(
    "bad_signature",
    "The motion's digest is not that of the motion that was shown. Nothing was signed.",
  );
}

export function signAndVote(desk: Desk, motion: ReadMotion["answer"], vote: VoteChoice): Promise<MotionAnswer> {
  const signature = desk.signer.sign(voteMessage(checkedDigest(desk, motion), vote));
  return desk.vote(motion.id, { authority: desk.authority, vote, signature });
}
