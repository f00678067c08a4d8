import { assertSoundBody } from "../../core/governance/motions.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionAnswer } from "./locate-motion.ts";
import { submitMotion } from "./propose-motion.ts";
import { readMotion } from "./read-motion.ts";
import { consequencesOf } from "./explain-motion.ts";
import { proposerNameOf } from "./view-motion.ts";
import { wordsOf } from "./read-words.ts";

/** The same change as a new motion of this person's, on the policy now in force. No vote carries over. */
export async function proposeAgain(
  ledger: Ledger,
  { id, person }: { id: string; person: string },
): Promise<MotionAnswer> {
  const { motion, governance, answer } = await readMotion(ledger, id);
  const { body } = motion.record;
  if (body.kind === "exception") {
    throw new HoldfastError("invalid", "An exception opens again when its agent sends the action again.");
  }
  if (!["superseded", "expired", "withdrawn"].includes(answer.status)) {
    throw new HoldfastError("conflict", `Motion ${id} is ${answer.status}, so it cannot be proposed again.`);
  }
  const { policy } = governance;
  assertSoundBody(policy, body, { needsAuthorities: true });
  const { meaning, diff } = consequencesOf(body, { policy });
  if (meaning.changes.length === 0 && diff.length === 0 && sideEffectsOf(governance, body).returned.length === 0) {
    throw new HoldfastError("conflict", "The policy in force already has this change.");
  }
  const [words = { title: `Motion ${id} again`, reason: "" }] = await wordsOf(ledger, [motion.record]);
  // The words are somebody else's, and must not pass for this person's own.
  const reason = `First proposed by ${proposerNameOf(governance, motion)} as ${id}.\n\n${words.reason}`.trim();
  return (await submitMotion(ledger, { person }, { ...body, ...words, reason })).motion;
}
