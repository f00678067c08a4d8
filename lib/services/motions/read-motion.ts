import type { Governance, Motion } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionText } from "../../core/records/motion.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import { answerOf, locateMotion, type MotionAnswer } from "./locate-motion.ts";
import { authenticText } from "./read-words.ts";

export interface ReadMotion {
  motion: Motion;
  governance: Governance;
  /** With the proposer's words, and the salt that ties them to `text`, unless they are lost or altered. */
  answer: MotionAnswer & Partial<MotionText> & { salt?: string };
}

export async function readMotion(ledger: Ledger, id: string): Promise<ReadMotion> {
  const { motion, governance, now, lapsed } = await ledger.transact(async (attempt) => {
    const { current, lapse } = await locateMotion(attempt, id);
    const { governance } = attempt;
    const { now } = ledger;
    return { motion: current(governance), governance, now, lapsed: lapse(governance, now) };
  });
  const { index } = motion.record;
  const payload = (await ledger.store.payloads<TextPayload<MotionText>>([index])).get(index);
  const text = authenticText(motion.record, payload);
  const words = text && { ...text, salt: payload?.salt };
  return { motion, governance, answer: { ...words, ...answerOf(governance, motion, now, lapsed) } };
}
