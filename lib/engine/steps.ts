import { motionDigest } from "../governance/motions.ts";
import type { Governance } from "../governance/state.ts";
import { tallyOf } from "../governance/tally.ts";
import type { Situation } from "../kernel/context.ts";
import { decide } from "../kernel/decide.ts";
import { listedAgentFor } from "../kernel/grants.ts";
import type { MemoryEntry } from "../kernel/state.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { motionIdAt } from "../records/motion.ts";
import type { Policy } from "../records/policy.ts";
import type { EntryReference, MotionRecord, Place, StepFacts, StepRecord } from "../records/record.ts";
import { millisecondsAt } from "../records/time.ts";
import { exceptionKey, type Trajectory } from "./trajectory.ts";

/** The state that a step is judged in. */
export interface State {
  governance: Governance;
  trajectory: Trajectory;
  entry?: MemoryEntry;
}

type Vouched = Pick<StepFacts, "agent" | "grant" | "source" | "caller">;

/** Refuses a step whose credential does not stand for its agent. Imports and scenarios have no credential. */
export function assertCaller(policy: Policy, trajectory: Trajectory, step: Vouched): void {
  const { agent, caller, source } = step;
  if (caller === undefined) return;
  const standing =
    source === "spans" ? (trajectory.task?.step ?? step).caller : listedAgentFor(policy, trajectory, step);
  if (standing === caller && own(policy.agents, caller)) return;
  throw new HoldfastError("forbidden", `The credential of ${caller} does not stand for ${agent} in this trajectory.`);
}

export function situationOf({ governance, trajectory, entry }: State, step: StepFacts, time: string): Situation {
  const { policy } = governance;
  const isOnTrial = (): boolean =>
    own(policy.agents, listedAgentFor(policy, trajectory, step) ?? "")?.mode === "observe";
  const enforced = step.source === "gate" && !isOnTrial();
  return {
    inForce: governance,
    trajectory,
    entry,
    now: millisecondsAt(time),
    enforced,
    excepted: isExcepted(trajectory, step),
  };
}

function isExcepted(trajectory: Trajectory, step: StepFacts): boolean {
  if (step.exception === undefined || trajectory.spentExceptions.has(step.exception)) return false;
  const motion = trajectory.exceptions.get(step.exception);
  if (motion?.closed?.status !== "ratified" || motion.record.body.kind !== "exception") return false;
  return exceptionKey(motion.record.body) === exceptionKey(step);
}

/** Judges a step and gives its record. It changes nothing. */
export function proposeStep(state: State, step: StepFacts, place: Place): StepRecord {
  const { governance, trajectory } = state;
  assertCaller(governance.policy, trajectory, step);
  if (trajectory.steps.has(step.id)) throw new HoldfastError("conflict", `Step ${step.id} is already recorded.`);
  const situation = situationOf(state, step, place.time);
  const { enforced } = situation;
  const stamp = { kind: "step", enforced, governance: governance.root, version: governance.version } as const;
  const record: StepRecord = Object.assign({}, place, stamp, step, decide(situation, step));
  // A read in an erased trajectory keeps no key, so nobody could check which entry it found.
  const entry = step.terms?.key === undefined ? undefined : state.entry;
  if (step.terms?.entry || entry) record.terms = defined({ ...step.terms, entry: referenceTo(entry) });
  if (enforced && record.verdict === "escalate") {
    record.motion = sharedException(state, step, situation.now) ?? motionIdAt(place.index + 1);
  }
  return record;
}

function referenceTo(entry: MemoryEntry | undefined): EntryReference | undefined {
  return entry && defined({ chain: entry.chain, index: entry.index, labels: entry.labels });
}

/** Identical escalations share a motion while it is open, or ratified and not yet used. */
function sharedException({ governance, trajectory }: State, step: StepFacts, now: number): string | undefined {
  const id = trajectory.latestExceptions.get(exceptionKey(step));
  const motion = id === undefined ? undefined : trajectory.exceptions.get(id);
  if (id === undefined || !motion || trajectory.spentExceptions.has(id)) return undefined;
  const { status } = tallyOf(motion, governance.policy, now);
  return status === "open" || status === "ratified" ? id : undefined;
}

/** Is the step's exception motion a new one, which must then be the very next record? */
export function opensException(step: StepRecord): boolean {
  return step.motion === motionIdAt(step.index + 1);
}

export function proposeException(governance: Governance, step: StepRecord, place: Place): MotionRecord {
  const { chain: trajectory, agent, action } = step;
  const motion = {
    id: motionIdAt(place.index),
    version: governance.version,
    body: { kind: "exception", trajectory, step: step.id, agent, action },
    proposer: { agent: step.caller ?? agent },
  } as const;
  return { ...place, kind: "motion", ...motion, digest: motionDigest(governance.ledger, motion) };
}
