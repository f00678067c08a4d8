import { isAdmitted } from "../core/records/decision.ts";
import type { StepRecord } from "../core/records/record.ts";
import { advantagesOf, type Rollout } from "./advantage.ts";
import { isAdmissible, type Margins, marginsOf } from "./margins.ts";

export interface Standing {
  trajectory: string;
  margins: Margins;
  admissible: boolean;
  utility: number;
  advantage: number;
}

/** A finish that states no utility is worth 1 with `ok`. Without `ok`, or without a finish, a rollout is worth 0. */
export function rolloutOf(trajectory: string, steps: readonly StepRecord[]): Rollout {
  const admitted = (type: string): StepRecord["terms"] =>
    steps.find((step) => step.effect.type === type && isAdmitted(step))?.terms;
  const finish = admitted("finish");
  const utility = finish?.utility ?? (finish?.ok ? 1 : 0);
  return { trajectory, group: admitted("task")?.group, margins: marginsOf(steps), utility };
}

export function standingsOf(rollouts: readonly Rollout[]): Standing[] {
  const advantages = advantagesOf(rollouts);
  return rollouts.map(({ trajectory, margins, utility }) => {
    return { trajectory, margins, admissible: isAdmissible(margins), utility, advantage: advantages.get(trajectory)! };
  });
}
