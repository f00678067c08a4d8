import type { SideEffects } from "../../core/governance/state.ts";
import { stopTargetOf } from "../../core/governance/stops.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { defined } from "../../core/records/json.ts";
import type { Caller } from "./propose-motion.ts";
import { type EscalatedStep, readEscalated } from "./read-escalated.ts";
import { type ReadMotion, readMotion } from "./read-motion.ts";
import { basisOfLive } from "./find-basis.ts";
import { type StopState, stopStateOf, withoutEnrolled } from "./read-stop-state.ts";

/** What only the ledger can tell about a motion, and its body does not. */
export interface MotionContext {
  /** For an amendment: what it would do while it is open, and what it did once it is ratified. */
  sideEffects?: SideEffects;
  stop?: StopState;
}

export type FullAnswer = ReadMotion["answer"] & MotionContext & { escalated?: EscalatedStep };

/** Any agent may read any motion. Only a person is shown an exception's action, and no other agent the words of a no. */
export async function readInFull(ledger: Ledger, id: string, caller?: Caller): Promise<FullAnswer> {
  const read = await readMotion(ledger, id);
  const isPerson = caller !== undefined && "person" in caller;
  const escalated = isPerson ? await readEscalated(ledger, read, caller.person) : undefined;
  const { refusal, proposer } = read.answer;
  if (refusal && !isPerson && !("agent" in proposer && proposer.agent === caller?.agent)) delete refusal.reason;
  const context = await contextOfMotion(ledger, read);
  if (context.stop && !isPerson) context.stop = withoutEnrolled(read.governance, context.stop);
  return { ...read.answer, ...context, ...(escalated && { escalated }) };
}

export async function contextOfMotion(ledger: Ledger, read: ReadMotion): Promise<MotionContext> {
  const { id: motion, body } = read.motion.record;
  const target = stopTargetOf(body);
  if (target) return { stop: await stopStateOf(ledger, read.governance, { target, motion }) };
  return body.kind === "amendment"
    ? defined({ sideEffects: basisOfLive(read.governance, read.motion, ledger.now)?.sideEffects })
    : {};
}
