import { contextOf } from "../core/checks/decide.ts";
import { evaluateRules, maskedName } from "../core/checks/rule-outcomes.ts";
import { compileRules, type RuleSet } from "../core/policy/rules.ts";
import { outside, touching } from "../core/policy/scope.ts";
import { type RuleLogic, triggerOf } from "../core/records/policy.ts";
import type { StepFacts } from "../core/records/record.ts";
import { mapsOf, type RuleMap } from "../core/records/rule-map.ts";
import type { ChangesAction, Step } from "../core/records/step.ts";
import { checkInputOf } from "../core/transitions/steps.ts";
import type { Objections } from "../extract/long-changes.ts";
import { type Authority, boundsFor } from "./run-patterns.ts";

/** May it say more of a list of paths than of any one of them? A plain map holds for a list if it does for a path. */
function judgesTogether(rule: RuleLogic): boolean {
  const trigger = triggerOf(rule);
  const needsTwo = ({ with: other }: RuleMap): boolean => (other?.write ?? other?.delete) !== undefined;
  return typeof trigger === "string" || rule.needs !== undefined || mapsOf(trigger).some(needsTwo);
}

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
  const rules = Object.entries(state.governance.policy.rules ?? {});
  let jointRules: RuleSet | undefined;
  return (effect, together) => {
    const facts: StepFacts = { ...origin, id, agent, grant, evidence, action: "", effect };
    const context = contextOf(checkInputOf(state, facts, time), facts);
    const objectionsOf = (asked: RuleSet): ReturnType<Objections> =>
      evaluateRules({ ...context, inForce: { ...context.inForce, rules: asked } }, effect).map((one) => ({
        name: maskedName(one),
        hasThrown: one.outcome === "threw",
      }));
    if (together) {
      jointRules ??= compileRules(Object.fromEntries(rules.filter(([, rule]) => judgesTogether(rule))));
      return objectionsOf(jointRules);
    }
    return [
      ...objectionsOf(context.inForce.rules),
      ...bounds.flatMap(({ scope }, place) => (outside(effect, scope).length > 0 ? [{ name: `scope ${place}` }] : [])),
      ...(touching(effect, reserved).length > 0 ? [{ name: "the reserved scope" }] : []),
    ];
  };
}
