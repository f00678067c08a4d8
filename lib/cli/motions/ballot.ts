import { voteMessage } from "../../crypto/messages.ts";
import { checkedDigest } from "../../engine/check-motion.ts";
import type { VoteChoice } from "../../records/motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import type { Desk } from "./desk.ts";

/** On the ledger that the desk is at, whichever the answer names. */
export function digestAt({ ledger }: Desk, motion: FullAnswer, vote?: VoteChoice): string {
  return checkedDigest({ ...motion, ledger }, { vote });
}

/** Gives the motion as the vote leaves it. */
export async function signAndVote(desk: Desk, motion: FullAnswer, vote: VoteChoice): Promise<FullAnswer> {
  const signature = desk.signer.sign(voteMessage(digestAt(desk, motion, vote), vote));
  const after = await desk.vote(motion.id, { authority: desk.authority, vote, signature });
  // A vote on a stop changes nothing else that holds its target.
  return { ...after, ...(motion.stop && { stop: motion.stop }) };
}
