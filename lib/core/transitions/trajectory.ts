import { chainHash, ZERO_HASH } from "../crypto/hash.ts";
import { eventChainStart } from "../crypto/messages.ts";
import { motionAfter } from "../governance/apply.ts";
import { NO_APPROVALS, type StandingApprovals, withApproval, withRetraction } from "../governance/standing-index.ts";
import { approvalFrom } from "../governance/standing.ts";
import type { Governance, Motion } from "../governance/state.ts";
import { applyStep } from "../checks/apply-step.ts";
import { emptyTrajectoryState, type TrajectoryState } from "../checks/state.ts";
import { HoldfastError } from "../records/errors.ts";
import type { ForkRecord, StepRecord } from "../records/record.ts";
import { applyExpiry } from "./expiry.ts";
import type { Sealed } from "./seal.ts";

/** One event of an agent's signed chain, and the chain's head after it. */
export interface EventLink {
  step: StepRecord;
  head: string;
}

/** The fold of a trajectory's chain. */
export interface Trajectory extends TrajectoryState {
  root: string;
  exceptions: Map<string, Motion>;
  /** By an action's hash, and by its likeness: the ids of its exceptions in order, and the one that was rejected last. */
  exceptionsByAction: Map<string, string[]>;
  rejections: Map<string, Motion>;
  spentExceptions: Set<string>;
  /** Those for this trajectory alone. */
  standing: StandingApprovals;
  redeemed: Set<string>;
  events: Map<string, EventLink[]>;
  forks: ForkRecord[];
}

export function emptyTrajectory(id: string): Trajectory {
  return Object.assign(emptyTrajectoryState(id), {
    root: ZERO_HASH,
    exceptions: new Map<string, Motion>(),
    exceptionsByAction: new Map<string, string[]>(),
    rejections: new Map<string, Motion>(),
    spentExceptions: new Set<string>(),
    standing: NO_APPROVALS,
    redeemed: new Set<string>(),
    events: new Map<string, EventLink[]>(),
    forks: [],
  });
}

/** The head of an agent's event chain after its first `length` events, all of which must have arrived. */
export function eventHead(trajectory: Trajectory, agent: string, length: number): string {
  if (length === 0) return eventChainStart({ agent, trajectory: trajectory.id });
  return trajectory.events.get(agent)![length - 1]!.head;
}

/** Folds one record of a trajectory's chain. `governance` may be any state at or after the record. */
export function applyToTrajectory(trajectory: Trajectory, { record, root }: Sealed, governance: Governance): void {
  trajectory.root = root;
  switch (record.kind) {
    case "step":
      applyStep(trajectory, record);
      if (record.waived && record.standing === undefined) {
        trajectory.spentExceptions.add(record.exception ?? "");
      }
      if (record.event) appendEvent(trajectory, record, record.event.hash);
      return;
    case "redemption":
      trajectory.redeemed.add(record.step);
      return;
    case "expiry":
      return applyExpiry(trajectory, record);
    case "fork":
      trajectory.forks.push(record);
      return;
    case "motion":
    case "vote":
    case "withdrawal":
      return keepException(trajectory, motionAfter(governance, trajectory.exceptions, record));
    case "standing":
      trajectory.standing = withApproval(trajectory.standing, approvalFrom(record));
      return;
    case "retraction":
      trajectory.standing = withRetraction(trajectory.standing, record);
      return;
    default:
      throw new HoldfastError("corrupt", `Record ${record.index}, a ${record.kind}, does not belong in a trajectory.`);
  }
}

function keepException({ exceptions, exceptionsByAction, rejections }: Trajectory, motion: Motion): void {
  const { id, body } = motion.record;
  const isNew = !exceptions.has(id);
  exceptions.set(id, motion);
  if (body.kind !== "exception") return;
  for (const hash of body.likeness === undefined ? [body.action] : [body.action, body.likeness]) {
    if (isRejected(motion)) rejections.set(hash, motion);
    const ids = exceptionsByAction.get(hash) ?? [];
    if (isNew) ids.push(id);
    exceptionsByAction.set(hash, ids);
  }
}

function appendEvent(trajectory: Trajectory, step: StepRecord, hash: string): void {
  const links = trajectory.events.get(step.agent) ?? [];
  links.push({ step, head: chainHash(eventHead(trajectory, step.agent, links.length), hash) });
  trajectory.events.set(step.agent, links);
}

/** Withdrawing an exception that somebody has voted against must not wipe that vote out. */
function isRejected({ closed, votes }: Motion): boolean {
  if (closed?.status === "withdrawn") return votes.some(({ vote }) => vote === "reject");
  return closed?.status === "rejected";
}
