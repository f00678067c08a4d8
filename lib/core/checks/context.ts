import type { Finding } from "../records/decision.ts";
import type { StepFacts } from "../records/record.ts";
import type { Grant, InForce, MemoryEntry, TrajectoryState } from "./state.ts";

/** All that a decision reads besides the step. Time arrives as data, so a replay gives the same verdict. */
export interface CheckInput {
  inForce: InForce;
  trajectory: TrajectoryState;
  now: number;
  enforced: boolean;
  /** The entry that a `memory.read` finds, which may be another trajectory's. */
  entry?: MemoryEntry;
  /** People have approved this very action, or its kind. */
  excepted?: boolean;
  /** The exception for this action that people rejected. */
  rejected?: string;
  /** The step would open an exception, and its agent has as many open as it may. */
  isCapped?: boolean;
}

export interface Context extends CheckInput {
  step: StepFacts;
  /** The grant that the step runs under, if its agent holds it. */
  grant: Grant | undefined;
}

/** A finding before `decide` adds the check's name. It blocks unless it says otherwise. */
export type Failure = Omit<Finding, "check" | "verdict"> & { verdict?: Finding["verdict"] };
