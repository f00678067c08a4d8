import { canonicalJson } from "../crypto/canonical.ts";
import { groundsOf, isMetBy, requirementOf } from "../governance/answerers.ts";
import { panelOf, requestOf } from "../governance/exception-tally.ts";
import type { StandingApproval } from "../governance/standing-index.ts";
import { ratifyingVotes } from "../governance/standing.ts";
import { type Governance, type Motion, semanticsAt, versionBefore } from "../governance/state.ts";
import { tallyOf } from "../governance/tally.ts";
import { own } from "../records/json.ts";
import type { MotionStatus } from "../records/motion.ts";
import type { Policy } from "../records/policy.ts";
import type { StepFacts } from "../records/record.ts";
import type { Ground } from "../records/standing.ts";
import { exceptionFactsOf, type ExceptionLapse, motionLapse } from "./exception-lapse.ts";
import type { Trajectory } from "./trajectory.ts";

export interface ExceptionState {
  governance: Governance;
  trajectory: Trajectory;
}

export function lapseIn(
  { governance, trajectory }: ExceptionState,
  motion: Motion,
  now: number,
): ExceptionLapse | undefined {
  return motionLapse(motion, {
    governance,
    root: trajectory.task?.grant,
    hasExpiry: trajectory.expiry !== undefined,
    now,
  });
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
  if (body.kind !== "exception") return false;
  if (body.action !== step.action && (step.likeness === undefined || body.likeness !== step.likeness)) return false;
  if (!isSharedWithHelpers(governance, motion)) return body.agent === step.agent;
  return exceptionFactsOf(motion.record)?.owner === ownerOf(step);
}

/** The later of what a step's two hashes find. */
function laterOf(
  step: StepFacts,
  find: (hash: string) => Motion | undefined,
  indexOf: (motion: Motion) => number,
): Motion | undefined {
  const [exact, alike] = [find(step.action), step.likeness === undefined ? undefined : find(step.likeness)];
  return alike && (!exact || indexOf(alike) > indexOf(exact)) ? alike : exact;
}

function latestFor({ governance, trajectory }: ExceptionState, step: StepFacts): Motion | undefined {
  const named = (id: string): Motion => trajectory.exceptions.get(id)!;
  const find = (hash: string): Motion | undefined => {
    const id = trajectory.exceptionsByAction.get(hash)?.findLast((one) => isFor(governance, named(one), step));
    return id === undefined ? undefined : named(id);
  };
  return laterOf(step, find, ({ record }) => record.index);
}

/** A finding that takes just what one that was approved took is lifted. For any other, the votes are counted now. */
function answersAll({ governance }: ExceptionState, motion: Motion, grounds: Ground[], now: number): boolean {
  const then = versionBefore(governance, motion.closed!.index).policy;
  const { policy } = governance;
  const signers = ratifyingVotes(governance, motion);
  const termsOf = (ground: Ground, under: Policy): string => {
    const { approvers, ownerApproves } = requirementOf(ground, under);
    const approvals = ground.ofTask ? undefined : own(under.rules, ground.rule ?? "")?.approvals;
    return canonicalJson({ approvals, approvers, ownerApproves });
  };
  const approved = groundsOf(requestOf(motion.record)).map((ground) => termsOf(ground, then));
  const panel = panelOf(motion.record, policy, now);
  return grounds.every(
    (ground) => approved.includes(termsOf(ground, policy)) || isMetBy(signers, requirementOf(ground, policy), panel),
  );
}

/** The standing approval that one of the trajectory's exceptions gave. */
export function approvalNamed({ governance, trajectory }: ExceptionState, id: string): StandingApproval | undefined {
  return trajectory.standing.byId.get(id) ?? governance.standing.byId.get(id);
}

function isUsable(state: ExceptionState, motion: Motion, { step, grounds, now }: Asking): boolean {
  const { governance, trajectory } = state;
  const { id } = motion.record;
  if (motion.closed?.status !== "ratified" || trajectory.spentExceptions.has(id)) return false;
  const retraction = approvalNamed(state, id)?.retraction;
  if (retraction && retraction.index < (governance.before ?? Infinity)) return false;
  return isFor(governance, motion, step) && !lapseIn(state, motion, now) && answersAll(state, motion, grounds, now);
}

/** A step that would escalate, and on what grounds. */
export interface Asking {
  step: StepFacts;
  grounds: Ground[];
  now: number;
}

/** Does the step name a ratified, unspent exception for this very action? */
export function isExcepted(state: ExceptionState, asking: Asking): boolean {
  const motion = state.trajectory.exceptions.get(asking.step.exception ?? "");
  return motion !== undefined && isUsable(state, motion, asking);
}

/** Identical escalations share a motion while it is open, or ratified and not yet used. */
export function sharedException(state: ExceptionState, asking: Asking): string | undefined {
  const motion = latestFor(state, asking.step);
  const isLive = motion && (statusIn(state, motion, asking.now) === "open" || isUsable(state, motion, asking));
  return isLive ? motion.record.id : undefined;
}

/** The rejected exception that blocks this action, whichever agent of the trajectory asked for it. */
export function rejectionOf(state: ExceptionState, step: StepFacts, now: number): string | undefined {
  if (!state.governance.semantics.remembersRejections) return undefined;
  const { rejections } = state.trajectory;
  if (rejections.size === 0) return undefined;
  const rejected = laterOf(
    step,
    (hash) => rejections.get(hash),
    ({ closed }) => closed!.index,
  );
  if (!rejected?.closed) return undefined;
  // The later decision wins. Another agent's exception, or one from before the upgrade, may have been open too.
  const latest = latestFor(state, step);
  const isAlive = latest && ["open", "ratified"].includes(statusIn(state, latest, now));
  return isAlive && (latest.closed ?? latest.record).index > rejected.closed.index ? undefined : rejected.record.id;
}
