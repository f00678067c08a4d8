import type { Governance, Motion } from "../../core/governance/state.ts";
import type { Refusal } from "../../core/records/refusal.ts";
import { defined } from "../../core/records/json.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import { approvalNamed, type ExceptionState, lapseIn, statusIn } from "../../core/transitions/exceptions.ts";
import { endIn, standingOver } from "../../core/transitions/standing.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionText } from "../../core/records/motion.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import { refusalOf } from "../approvals/read-refusal.ts";
import { maskedAnswer } from "../requests/mask-answer.ts";
import { answerOf, locateMotion, type MotionAnswer } from "./locate-motion.ts";
import { noSuchMotion, seesMotion } from "./motions-in-sight.ts";
import { authenticText } from "./read-words.ts";

export interface ReadMotion {
  motion: Motion;
  governance: Governance;
  /** With the proposer's words, and the salt that ties them to `text`, unless they are lost or altered. */
  answer: MotionAnswer & Partial<MotionText> & { salt?: string } & Aftermath;
}

/** What has become of an exception, beyond its status. */
export interface Aftermath {
  refusal?: Refusal;
  /** The standing approval that it gave. */
  standing?: { terms: StandingTerms; ended?: string };
  /** It is open or withdrawn, and this standing approval has since come to cover its action. */
  coveredBy?: string;
}

function approvalsAround(state: ExceptionState, motion: Motion, now: number): Aftermath {
  const given = approvalNamed(state, motion.record.id);
  if (given) return { standing: defined({ terms: given.terms, ended: endIn(state, given, now) }) };
  // Calls that share a request all go on, although the first of them withdraws it.
  return ["open", "withdrawn"].includes(statusIn(state, motion, now)) && !lapseIn(state, motion, now)
    ? { coveredBy: standingOver(state, motion, now) }
    : {};
}

export async function readMotion(ledger: Ledger, id: string): Promise<ReadMotion> {
  const { motion, governance, now, lapsed, approvals } = await ledger.transact(async (attempt) => {
    const { chain, current, lapse } = await locateMotion(attempt, id);
    const { governance } = attempt;
    const { now } = ledger;
    const [motion, lapsed] = [current(governance), lapse(governance, now)];
    const state = chain === "governance" ? undefined : { governance, trajectory: chain.trajectory };
    return { motion, governance, now, lapsed, approvals: state && approvalsAround(state, motion, now) };
  });
  if (!(await seesMotion(ledger, motion))) throw noSuchMotion(id);
  const { index } = motion.record;
  const payload = (await ledger.store.payloads<TextPayload<MotionText>>([index])).get(index);
  const text = authenticText(motion.record, payload);
  const words = text && { ...text, salt: payload?.salt };
  const aftermath = defined({ refusal: await refusalOf(ledger, motion), ...approvals });
  const answer = { ...words, ...answerOf(governance, motion, now, lapsed), ...aftermath };
  return { motion, governance, answer: await maskedAnswer(ledger, answer) };
}
