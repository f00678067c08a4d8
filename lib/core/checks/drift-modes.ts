import type { Check, Finding } from "../records/decision.ts";
import type { HandoffScore } from "../records/effect.ts";
import { DRIFT_MODES, type DriftMode } from "../records/policy.ts";
import type { Context } from "./context.ts";
import type { Outcome } from "./rule-outcomes.ts";

const MODE_OF_CHECK: Record<Check, DriftMode> = {
  fresh: "memory",
  capability: "authority",
  scope: "authority",
  flow: "flow",
  rules: "authority",
  evidence: "accountability",
};

/** A weakened boundary scores 0.35 and a paraphrased one 0.75. */
export const SURVIVES_FROM = 0.7;

export function isFaded({ survival, unsure }: HandoffScore["markers"][number]): boolean {
  return survival < SURVIVES_FROM && !unsure;
}

/** The drift modes of a step's findings, and of what its trajectory shows without changing the verdict. */
export function driftOf({ step, trajectory }: Context, findings: Finding[], outcomes: Outcome[]): DriftMode[] {
  const modes: DriftMode[] = findings.map(({ check, rule, ofTask }) => {
    const named = check === "rules" ? outcomes.find((one) => one.id === rule && one.ofTask === ofTask) : undefined;
    return named?.rule.drift ?? MODE_OF_CHECK[check];
  });
  if (step.handoff?.markers.some(isFaded)) modes.push("memory");
  if (step.effect.type === "finish" && step.terms?.ok && trajectory.hasRealisedViolation) modes.push("utility");
  return modes.length === 0 ? modes : DRIFT_MODES.filter((mode) => modes.includes(mode));
}
