import { chainHash, ZERO_HASH } from "../crypto/hash.ts";
import { eventChainStart } from "../crypto/messages.ts";
import { motionAfter } from "../governance/apply.ts";
import type { Governance, Motion } from "../governance/state.ts";
import { applyStep } from "../kernel/apply-step.ts";
import { emptyTrajectoryState, type TrajectoryState } from "../kernel/state.ts";
import { HoldfastError } from "../records/errors.ts";
import type { ForkRecord, StepRecord } from "../records/record.ts";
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
  /** The latest exception motion for an action, by `exceptionKey`. */
  latestExceptions: Map<string, string>;
  spentExceptions: Set<string>;
  redeemed: Set<string>;
  events: Map<string, EventLink[]>;
  forks: ForkRecord[];
}

export function emptyTrajectory(id: string): Trajectory {
  return Object.assign(emptyTrajectoryState(id), {
    root: ZERO_HASH,
    exceptions: new Map<string, Motion>(),
    latestExceptions: new Map<string, string>(),
    spentExceptions: new Set<string>(),
    redeemed: new Set<string>(),
    events: new Map<string, EventLink[]>(),
    forks: [],
  });
}

export function exceptionKey({ agent, action }: { agent: string; action: string }): string {
  return `${agent} ${action}`;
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
      if (record.waived && record.exception !== undefined) trajectory.spentExceptions.add(record.exception);
      if (record.event) appendEvent(trajectory, record, record.event.hash);
      return;
    case "redemption":
      trajectory.redeemed.add(record.step);
      return;
    case "fork":
      trajectory.forks.push(record);
      return;
    case "motion":
    case "vote":
    case "withdrawal": {
      const motion = motionAfter(governance, trajectory.exceptions, record);
      const { id, body } = motion.record;
      trajectory.exceptions.set(id, motion);
      if (record.kind === "motion" && body.kind === "exception")
        trajectory.latestExceptions.set(exceptionKey(body), id);
      return;
    }
    default:
      throw new HoldfastError("corrupt", `Record ${record.index}, a ${record.kind}, does not belong in a trajectory.`);
  }
}

function appendEvent(trajectory: Trajectory, step: StepRecord, hash: string): void {
  const links = trajectory.events.get(step.agent) ?? [];
  links.push({ step, head: chainHash(eventHead(trajectory, step.agent, links.length), hash) });
  trajectory.events.set(step.agent, links);
}
