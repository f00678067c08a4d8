import { secondVotes } from "../../core/governance/stops.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { MotionText } from "../../core/records/motion.ts";
import { readMotion } from "./read-motion.ts";

export type WordsToSign = Partial<MotionText> & { salt?: string };

/**
 * A motion's words as they were hashed, for a browser to check and never to show. They are not masked, and the salt
 * would let a masked value be guessed, so they go only to an authority who has a vote to sign on them.
 */
export async function wordsToSign(
  ledger: Ledger,
  { id, authority }: { id: string; authority: string },
): Promise<WordsToSign> {
  const { motion, governance, answer } = await readMotion(ledger, id);
  const { status, title, reason, cites, salt } = answer;
  if (status !== "open") throw new HoldfastError("closed", `Motion ${id} is already ${status}.`);
  const { undecided } = tallyOf(motion, governance.policy, ledger.now);
  if (!undecided.includes(authority) && secondVotes(governance, motion, authority).length === 0) {
    throw new HoldfastError("not_eligible", `${authority} has no vote left on this motion.`);
  }
  return defined({ title, reason, cites, salt });
}
