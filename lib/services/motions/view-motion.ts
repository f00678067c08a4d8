import type { Trajectory } from "../../core/transitions/trajectory.ts";
import { type Governance, type Motion, versionBefore } from "../../core/governance/state.ts";
import { isStop } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionText } from "../../core/records/motion.ts";
import { ratificationOf } from "../../core/records/policy.ts";
import { maskedText } from "../privacy/mask-content.ts";
import { maskedStep } from "../privacy/mask-record.ts";
import { type Additions, additionsBeside } from "./list-additions.ts";
import { answerOf, type MotionAnswer } from "./locate-motion.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { rowsInSight } from "./motions-in-sight.ts";
import { readMotion } from "./read-motion.ts";
import { basisOf } from "./find-basis.ts";
import { type Consequences, consequencesOf } from "./explain-motion.ts";
import { contextOfMotion, erasedByMotion, type MotionContext, retentionOfMotion } from "./read-in-full.ts";
import { type HoldView, viewHoldsNamed } from "../retention/view-holds.ts";
import { proposerNameOf } from "../people/names.ts";
import { type Standing, standingOf } from "./describe-standing.ts";
import { type StepLine, stepLineOf } from "./describe-step.ts";
import type { StopState } from "./read-stop-state.ts";
import { maskedPart, titleOf, wordsOf } from "./read-words.ts";
import { destroyedAmong } from "../../ledger/tables/texts.ts";

export interface MotionView extends Consequences, Standing, Pick<MotionContext, "obstacles" | "erasesAtOnce"> {
  motion: MotionAnswer;
  title: string;
  proposerName: string;
  /** Masked. Absent where the stored words do not match their hash. */
  reason?: string;
  /** An erasure destroyed its words, because they quoted a value. */
  areWordsErased: boolean;
  /** `step` is absent where the proposer cited one that does not exist. */
  cites: { trajectory: string; id: string; step?: StepLine }[];
  /** A stop that is in force. */
  suspends: boolean;
  selfApproval: boolean;
  closedAt?: string;
  closedBy?: ClosedBy;
  /** The policy version that it made. */
  madeVersion?: number;
  stop?: StopState;
  additions?: Additions;
  erases?: MotionContext["erases"];
  /** Those that stop it or that it releases, as far as the viewer sees them. */
  holds?: HoldView[];
}

export async function viewMotion(ledger: Ledger, id: string): Promise<MotionView> {
  const read = await readMotion(ledger, id);
  const { motion, governance } = read;
  const { record, closed } = motion;
  if (record.body.kind === "exception")
    throw new HoldfastError("not_found", `${id} is a request: see /requests/${id}.`);
  // Which agents are only observed is read from the projections.
  if (isStop(record.body)) await caughtUp(ledger);
  const [words] = await wordsOf(ledger, [record]);
  const retention = await retentionOfMotion(ledger, read, true);
  const holds = record.body.kind === "release" ? [record.body.hold] : retention.obstacles?.holds;
  const latest = closed && versionBefore(governance, closed.index + 1);
  const additions = additionsBeside(governance, motion, ledger.now);
  return {
    motion: answerOf(governance, motion, ledger.now),
    ...consequencesOf(record.body, await basisOf(ledger, governance, motion)),
    ...standingOf(governance, motion),
    title: await titleOf(ledger, record, words),
    proposerName: proposerNameOf(governance, motion),
    reason: words && (await maskedPart(ledger, record, words, "reason")),
    areWordsErased: !words && (await destroyedAmong(ledger.database, [record.index])).size > 0,
    cites: await citedSteps(ledger, words),
    suspends: motion.suspends && !closed,
    selfApproval: ratificationOf(governance.policy).selfApproval,
    closedAt: closed?.time,
    closedBy: closedByOf(governance, motion),
    madeVersion: latest?.motion === record.id ? latest.version : undefined,
    stop: (await contextOfMotion(ledger, read)).stop,
    ...retention,
    ...(await erasedByMotion(ledger, read)),
    holds: holds && (await viewHoldsNamed(ledger, holds)),
    additions: additions && { ...additions, others: await rowsInSight(ledger, additions.others, (other) => other.id) },
  };
}

function trajectoryNamed(ledger: Ledger, id: string): Promise<Trajectory> {
  return ledger.transact(async (attempt) => (await attempt.peek(id)).trajectory);
}

async function citedSteps(ledger: Ledger, words: MotionText | undefined): Promise<MotionView["cites"]> {
  const cites: MotionView["cites"] = [];
  for (const { trajectory, step: id } of words?.cites ?? []) {
    const step = (await trajectoryNamed(ledger, trajectory)).steps.get(id);
    if (step ? !sees(ledger.sight, step) : (await chainsInSight(ledger, [trajectory])).size === 0) continue;
    // A name that the ledger does not have is only the proposer's text, and is masked like the rest of it.
    const mask = (text: string): Promise<string> => maskedText(ledger, text, [trajectory]);
    cites.push(
      step
        ? { trajectory, id, step: stepLineOf(await maskedStep(ledger, step)) }
        : { trajectory: await mask(trajectory), id: await mask(id) },
    );
  }
  return cites;
}

/** The record that closed a motion, where that was no vote on it and no withdrawal. */
export type ClosedBy =
  | { kind: "version"; version: number; motion?: string }
  | { kind: "recovery"; motion?: string }
  | { kind: "halt" | "upgrade" };

export function closedByOf(governance: Governance, { closed, votes }: Motion): ClosedBy | undefined {
  if (!closed || closed.status === "withdrawn" || closed.index === votes.at(-1)?.index) return undefined;
  const isThen = ({ index }: { index: number }): boolean => index === closed.index;
  const made = versionBefore(governance, closed.index + 1);
  if (isThen(made)) return { kind: "version", version: made.version, motion: made.motion };
  if (governance.halts.some(isThen)) return { kind: "halt" };
  if (!governance.recoveries.some(isThen)) return { kind: "upgrade" };
  const recovery = [...governance.motions.values()].find((other) => other.votes.some(isThen));
  return { kind: "recovery", motion: recovery?.record.id };
}
