import { type Governance, type Motion, semanticsAt } from "../governance/state.ts";
import { tallyOf } from "../governance/tally.ts";
import type { MotionStatus } from "../records/motion.ts";
import type { StepFacts } from "../records/record.ts";
import { exceptionFactsOf, type ExceptionLapse, motionLapse } from "./exception-lapse.ts";
import type { Trajectory } from "./trajectory.ts";

interface ExceptionState {
  governance: Governance;
  trajectory: Trajectory;
}

export function lapseIn(
  { governance, trajectory }: ExceptionState,
  motion: Motion,
  now: number,
): ExceptionLapse | undefined {
  return motionLapse(motion, { governance, root: trajectory.task?.grant, now });
}

/** The API has no status for a lapse, so it reports an open exception that has lapsed as `expired`. */
export function statusAfterLapse<Status extends MotionStatus>(
  status: Status,
  lapse: ExceptionLapse | undefined,
): Status | "expired" {
  return status === "open" && lapse ? "expired" : status;
}

export function statusIn(state: ExceptionState, motion: Motion, now: number): MotionStatus {
  return statusAfterLapse(tallyOf(motion, state.governance.policy, now).status, lapseIn(state, motion, now));
}

/** The listed agent whose exceptions a step shares. A scenario's steps have no caller. */
export function ownerOf({ caller, agent }: Pick<StepFacts, "caller" | "agent">): string {
  return caller ?? agent;
}

/** Voters were told that an exception opened before helpers shared them is for one agent, and so it stays. */
export function isSharedWithHelpers(governance: Governance, { record }: Motion): boolean {
  return semanticsAt(governance, record.index).ownedExceptions;
}

function isFor(governance: Governance, motion: Motion, step: StepFacts): boolean {
  const { body } = motion.record;
  if (body.kind !== "exception" || body.action !== step.action) return false;
  if (!isSharedWithHelpers(governance, motion)) return body.agent === step.agent;
  return exceptionFactsOf(motion.record)?.owner === ownerOf(step);
}

function latestFor({ governance, trajectory }: ExceptionState, step: StepFacts): Motion | undefined {
  const named = (id: string): Motion => trajectory.exceptions.get(id)!;
  const id = trajectory.exceptionsByAction.get(step.action)?.findLast((one) => isFor(governance, named(one), step));
  return id === undefined ? undefined : named(id);
}

function isUsable(state: ExceptionState, motion: Motion, now: number): boolean {
  const isSpent = state.trajectory.spentExceptions.has(motion.record.id);
  return motion.closed?.status === "ratified" && !isSpent && !lapseIn(state, motion, now);
}

/** Does the step name a ratified, unspent exception for this very action? */
export function isExcepted(state: ExceptionState, step: StepFacts, now: number): boolean {
  const motion = step.exception === undefined ? undefined : state.trajectory.exceptions.get(step.exception);
  return motion !== undefined && isFor(state.governance, motion, step) && isUsable(state, motion, now);
}

/** Identical escalations share a motion while it is open, or ratified and not yet used. */
export function sharedException(state: ExceptionState, step: StepFacts, now: number): string | undefined {
  const motion = latestFor(state, step);
  const isLive = motion && (statusIn(state, motion, now) === "open" || isUsable(state, motion, now));
  return isLive ? motion.record.id : undefined;
}

/** The rejected exception that blocks this action, whichever agent of the trajectory asked for it. */
export function rejectionOf(state: ExceptionState, step: StepFacts, now: number): string | undefined {
  if (!state.governance.semantics.remembersRejections) return undefined;
  const rejected = state.trajectory.rejections.get(step.action);
  if (!rejected?.closed) return undefined;
  // The later decision wins. Another agent's exception, or one from before the upgrade, may have been open too.
  const own = latestFor(state, step);
  const isAlive = own && ["open", "ratified"].includes(statusIn(state, own, now));
  return isAlive && (own.closed ?? own.record).index > rejected.closed.index ? undefined : rejected.record.id;
}
