import { isErased } from "../../core/checks/lapse.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import type { Submission } from "../../gate/prepare.ts";
import { recordedAlready } from "../../gate/pipeline.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { ObservedStep } from "../../core/records/step.ts";
import { recordSteps } from "./record-steps.ts";

export interface Observation {
  source: "import" | "spans";
  /** For spans: the agent whose token sent them. */
  caller?: string;
  /** Of one trajectory, in order, each already checked against `observedStepSchema`. */
  steps: ObservedStep[];
  /** What a step does under an id that another has taken: `refuse` them all (the default), or be left out. */
  onConflict?: "refuse" | "skip";
}

export interface Observed {
  isNewTrajectory: boolean;
  records: StepRecord[];
  /** Steps that the ledger had already. */
  skipped: number;
}

/** Stores unsigned steps that have already happened: all that are new, or none. */
export function submitObserved(ledger: Ledger, { source, caller, steps, onConflict }: Observation): Promise<Observed> {
  const id = steps[0]?.trajectory;
  if (id === undefined) return Promise.resolve({ isNewTrajectory: false, records: [], skipped: 0 });
  if (steps.some(({ trajectory }) => trajectory !== id))
    throw new HoldfastError("invalid", "The steps belong to several trajectories.");
  return ledger.transact(async (attempt) => {
    const loaded = await attempt.lock(id);
    const gateState = { governance: attempt.governance, ...loaded };
    assertCaller(gateState.governance, gateState.trajectory, { agent: steps[0]!.agent, source, caller });
    // An erased step can no longer be compared, and must not come back.
    const trustsIds = onConflict === "skip" || isErased(gateState.governance, gateState.trajectory);
    const isKnown = (step: ObservedStep): boolean =>
      trustsIds || (step.isDerived && gateState.trajectory.steps.get(step.id)?.source === source)
        ? gateState.trajectory.steps.has(step.id)
        : recordedAlready(gateState, step) !== undefined;
    const submissions = steps
      .filter((step) => !isKnown(step))
      .map((step): Submission => ({ step, source, caller, time: step.time }));
    const isNewTrajectory = loaded.lastIndex < 0;
    const judged = await recordSteps(attempt, loaded, submissions);
    return { isNewTrajectory, records: judged.map(({ record }) => record), skipped: steps.length - judged.length };
  });
}
