import type { SideEffects } from "../../core/governance/state.ts";
import { stopTargetOf } from "../../core/governance/stops.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { defined } from "../../core/records/json.ts";
import { ifCorrupt } from "../../ledger/read/store.ts";
import { dueAfter } from "../retention/count-due.ts";
import { readObstacles } from "../retention/find-obstacles.ts";
import type { DueCount, ErasureObstacles } from "../retention/words.ts";
import { extentOfErasure } from "../subjects/read-extent.ts";
import type { Extent } from "../subjects/words.ts";
import type { Caller } from "./propose-motion.ts";
import { type EscalatedStep, readEscalated } from "./read-escalated.ts";
import { answerForOther, isOwnMotion, isStrangerTo } from "./read-for-agent.ts";
import { type ReadMotion, readMotion } from "./read-motion.ts";
import { basisOfLive } from "./find-basis.ts";
import { type StopState, stopStateOf, withoutStrangers } from "./read-stop-state.ts";

/** What only the ledger can tell about a motion, and its body does not. */
export interface MotionContext {
  /** For an amendment: what it would do while it is open, and what it did once it is ratified. */
  sideEffects?: SideEffects;
  stop?: StopState;
  /** For an open erasure that cannot be ratified now. */
  obstacles?: ErasureObstacles;
  /** For an open motion that lets retention erase more. Only a person who sees everything is told. */
  erasesAtOnce?: DueCount;
  /** For a subject's erasure that is open or ratified. Only a person is told. */
  erases?: Extent;
}

export type FullAnswer = ReadMotion["answer"] & MotionContext & { escalated?: EscalatedStep };

/** Only a person is shown an exception's action. An agent reads only its own motions whole. */
export async function readInFull(ledger: Ledger, id: string, caller?: Caller): Promise<FullAnswer> {
  const read = await readMotion(ledger, id);
  const isPerson = caller !== undefined && "person" in caller;
  const escalated = isPerson ? await readEscalated(ledger, read, caller.person) : undefined;
  const isOthers = caller !== undefined && "agent" in caller && !isOwnMotion(read.answer, caller.agent);
  const answer = isOthers ? await answerForOther(ledger, read, caller.agent) : read.answer;
  const context = await contextOfMotion(ledger, read);
  if (context.stop && caller && "agent" in caller) {
    context.stop = withoutStrangers(context.stop, (other) => isStrangerTo(read.governance, caller.agent, other));
  }
  return {
    ...answer,
    ...context,
    ...(await retentionOfMotion(ledger, read, isPerson)),
    ...(isPerson && (await erasedByMotion(ledger, read))),
    ...(escalated && { escalated }),
  };
}

export async function erasedByMotion(ledger: Ledger, { answer }: ReadMotion): Promise<Pick<MotionContext, "erases">> {
  if (answer.status !== "open" && answer.status !== "ratified") return {};
  return defined({ erases: await extentOfErasure(ledger, answer.body).catch(ifCorrupt(undefined)) });
}

export async function retentionOfMotion(
  ledger: Ledger,
  { motion: { record }, answer }: ReadMotion,
  isPerson: boolean,
): Promise<Pick<MotionContext, "obstacles" | "erasesAtOnce">> {
  if (answer.status !== "open") return {};
  // A damaged trajectory must not keep anybody from reading the motion. A vote on it meets the damage itself.
  if (record.body.kind === "erasure") {
    return defined({ obstacles: await readObstacles(ledger.whole, record.body).catch(ifCorrupt(undefined)) });
  }
  return isPerson && !ledger.sight ? defined({ erasesAtOnce: await dueAfter(ledger, record) }) : {};
}

export async function contextOfMotion(ledger: Ledger, read: ReadMotion): Promise<MotionContext> {
  const { id: motion, body } = read.motion.record;
  const target = stopTargetOf(body);
  if (target) return { stop: await stopStateOf(ledger, read.governance, { target, motion }) };
  return body.kind === "amendment"
    ? defined({ sideEffects: basisOfLive(read.governance, read.motion, ledger.now)?.sideEffects })
    : {};
}
