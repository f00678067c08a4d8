import { entriesBehind } from "../../core/checks/entries-behind.ts";
import { type ExceptionLapse, LAPSE_CLAUSES } from "../../core/transitions/exception-lapse.ts";
import { isSharedWithHelpers, ownerOf, rejectionOf } from "../../core/transitions/exceptions.ts";
import type { Trajectory } from "../../core/transitions/trajectory.ts";
import { type Governance, type Motion, versionBefore, versionOf } from "../../core/governance/state.ts";
import { isStop } from "../../core/governance/tally.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import type { MotionText } from "../../core/records/motion.ts";
import { ratificationOf } from "../../core/records/policy.ts";
import type { Action } from "../../core/records/step.ts";
import { maskedAction, maskedContent, maskedText } from "../privacy/mask-content.ts";
import { answerOf, type MotionAnswer } from "./locate-motion.ts";
import { commandBehind } from "./read-escalated.ts";
import { readMotion } from "./read-motion.ts";
import { basisOf } from "./find-basis.ts";
import { type Consequences, consequencesOf } from "./explain-motion.ts";
import { contextOfMotion } from "./read-in-full.ts";
import { nameOf } from "../people/names.ts";
import { type Standing, standingOf } from "./describe-standing.ts";
import { type StepLine, stepLineOf } from "./describe-step.ts";
import type { StopState } from "./read-stop-state.ts";
import { exceptionTitle, titleOf, trajectoriesOf, wordsOf } from "./read-words.ts";

export interface Escalation {
  step: StepLine;
  why: string;
  /** Masked. Absent once erased. */
  action?: Action;
  /** A vote is for all of the action, so a voter must know when only its start is shown. */
  isCut: boolean;
  /** For `changes`: the command that made them, and those of them that need the approval. Masked. */
  command?: string;
  objectedTo?: string;
  goal?: string;
  isUsed: boolean;
  /** The listed agent that shares it with its helpers. Absent for one that only the agent that asked may use. */
  owner?: string;
  /** A rejection, of this exception or another, blocks its action. */
  isBlocked: boolean;
  /** Why it has lapsed, as a clause. */
  lapse?: string;
}

export interface MotionView extends Consequences, Standing {
  motion: MotionAnswer;
  title: string;
  proposerName: string;
  /** Masked. Absent for an exception, and where the stored words do not match their hash. */
  reason?: string;
  /** `step` is absent where the proposer cited one that does not exist. */
  cites: { trajectory: string; id: string; step?: StepLine }[];
  escalation?: Escalation;
  /** A stop that is in force. */
  suspends: boolean;
  selfApproval: boolean;
  closedAt?: string;
  closedBy?: ClosedBy;
  /** The policy version that it made. */
  madeVersion?: number;
  stop?: StopState;
}

export async function viewMotion(ledger: Ledger, id: string): Promise<MotionView> {
  const read = await readMotion(ledger, id);
  const { motion, governance, answer } = read;
  const { record, closed } = motion;
  // Which agents are only observed is read from the projections.
  if (isStop(record.body)) await caughtUp(ledger);
  const [words] = await wordsOf(ledger, [record]);
  const escalation = await escalationOf(ledger, governance, motion, answer.lapsed);
  const latest = closed && versionBefore(governance, closed.index + 1);
  return {
    motion: answerOf(governance, motion, ledger.now, answer.lapsed),
    ...consequencesOf(record.body, await basisOf(ledger, governance, motion)),
    ...standingOf(governance, motion),
    title: escalation ? exceptionTitle(escalation.step) : await titleOf(ledger, record, words),
    proposerName: proposerNameOf(governance, motion),
    reason: words && (await maskedText(ledger, words.reason, trajectoriesOf(record.body, words))),
    cites: await citedSteps(ledger, words),
    escalation,
    suspends: motion.suspends && !closed,
    selfApproval: ratificationOf(governance.policy).selfApproval,
    closedAt: closed?.time,
    closedBy: closedByOf(governance, motion),
    madeVersion: latest?.motion === record.id ? latest.version : undefined,
    stop: (await contextOfMotion(ledger, read)).stop,
  };
}

export function proposerNameOf(governance: Governance, { record: { proposer, version } }: Motion): string {
  return "agent" in proposer ? proposer.agent : nameOf(versionOf(governance, version).policy, proposer.person);
}

function trajectoryNamed(ledger: Ledger, id: string): Promise<Trajectory> {
  return ledger.transact(async (attempt) => (await attempt.peek(id)).trajectory);
}

async function citedSteps(ledger: Ledger, words: MotionText | undefined): Promise<MotionView["cites"]> {
  const cites: MotionView["cites"] = [];
  for (const { trajectory, step: id } of words?.cites ?? []) {
    const step = (await trajectoryNamed(ledger, trajectory)).steps.get(id);
    // A name that the ledger does not have is only the proposer's text, and is masked like the rest of it.
    const mask = (text: string): Promise<string> => maskedText(ledger, text, [trajectory]);
    cites.push(
      step ? { trajectory, id, step: stepLineOf(step) } : { trajectory: await mask(trajectory), id: await mask(id) },
    );
  }
  return cites;
}

async function escalationOf(
  ledger: Ledger,
  governance: Governance,
  motion: Motion,
  lapsed?: ExceptionLapse,
): Promise<Escalation | undefined> {
  const { id, body } = motion.record;
  if (body.kind !== "exception") return undefined;
  const trajectory = await trajectoryNamed(ledger, body.trajectory);
  const { steps, task, spentExceptions } = trajectory;
  const step = steps.get(body.step)!;
  const content = await maskedContent(ledger, step);
  const opening = task && (await maskedAction(ledger, task.step));
  const { policy } = versionOf(governance, step.version);
  const findings = step.effect.type === "changes" ? (step.findings ?? []) : [];
  const behind = findings.flatMap((finding) => entriesBehind(finding, { step, policy, task: task?.step }));
  const objectedTo = [...new Set(behind.map(({ verb, entry }) => `${verb} ${entry}`))].join("\n");
  return {
    step: stepLineOf(step),
    why: reasonOf(step, policy),
    command: await commandBehind(ledger, step, steps),
    objectedTo: objectedTo ? await maskedText(ledger, objectedTo, [body.trajectory]) : undefined,
    action: content.state === "shown" ? content.action : undefined,
    isCut: content.state === "shown" && content.isCut,
    goal: opening?.type === "task" ? opening.goal : undefined,
    isUsed: spentExceptions.has(id),
    owner: isSharedWithHelpers(governance, motion) ? ownerOf(step) : undefined,
    isBlocked: rejectionOf({ governance, trajectory }, step, ledger.now) !== undefined,
    lapse: lapsed && LAPSE_CLAUSES[lapsed],
  };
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
