import { contextOf } from "../core/checks/decide.ts";
import { evaluateRules, maskedName } from "../core/checks/rule-outcomes.ts";
import { outside, touching } from "../core/policy/scope.ts";
import type { StepFacts } from "../core/records/record.ts";
import type { ChangesAction, Step } from "../core/records/step.ts";
import { checkInputOf } from "../core/transitions/steps.ts";
import type { Objections } from "../extract/long-changes.ts";
import { type Authority, boundsFor } from "./run-patterns.ts";

/** What each rule and scope would say if a `changes` step had this or that effect. It decides and records nothing. */
export function objectionsTo(
  state: Authority,
  step: Step & { action: ChangesAction },
  origin: Pick<StepFacts, "source" | "caller">,
): Objections {
  const { trajectory } = state;
  const { id, agent, grant, evidence, action } = step;
  // The step has no time yet. A rule that has ended since its command only keeps more paths listed.
  const time = (trajectory.steps.get(action.of) ?? trajectory.task?.step)?.time ?? new Date(0).toISOString();
  const bounds = boundsFor(state, step);
  const reserved = trajectory.task?.step.terms?.reserved ?? {};
  return (effect) => {
    const facts: StepFacts = { ...origin, id, agent, grant, evidence, action: "", effect };
    const outcomes = evaluateRules(contextOf(checkInputOf(state, facts, time), facts), effect);
    return [
      ...outcomes.map((one) => ({ name: maskedName(one), hasThrown: one.outcome === "threw" })),
      ...bounds.flatMap(({ scope }, place) => (outside(effect, scope).length > 0 ? [{ name: `scope ${place}` }] : [])),
      ...(touching(effect, reserved).length > 0 ? [{ name: "the reserved scope" }] : []),
    ];
  };
}
