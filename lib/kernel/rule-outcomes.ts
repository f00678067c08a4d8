import type { Cited, RuleOutcome } from "../policy/rules.ts";
import { isAdmitted } from "../records/decision.ts";
import type { Effect } from "../records/effect.ts";
import { own } from "../records/json.ts";
import type { RuleLogic } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { VERBS } from "../records/scope.ts";
import type { Context } from "./context.ts";
import type { TrajectoryState } from "./state.ts";

export interface Outcome extends RuleOutcome {
  ofTask?: true;
}

/** Only an admitted result of this trajectory is evidence. */
export function evidenceNamed(trajectory: TrajectoryState, id: string): StepRecord | undefined {
  const step = trajectory.steps.get(id);
  return step?.effect.type === "result" && isAdmitted(step) ? step : undefined;
}

function citedBy({ step, trajectory }: Context): Cited[] {
  return (step.evidence ?? []).flatMap((id) => {
    const result = evidenceNamed(trajectory, id);
    const subject = result && trajectory.steps.get(result.terms?.of ?? "");
    if (!result || !subject) return [];
    // A span may name any agent. Outside its trace's own steps, it is only the word of whoever sent it.
    const isHearsay = result.source === "spans" && step.source !== "spans";
    const cited: Cited = { ok: result.terms?.ok === true, agent: (isHearsay && result.caller) || result.agent };
    for (const verb of VERBS) if (subject.effect[verb]) cited[verb] = subject.effect[verb];
    return [cited];
  });
}

/** What the policy's and the task's rules say of an effect. */
export function evaluateRules(context: Context, effect: Effect): Outcome[] {
  const { inForce, trajectory, step, grant, now } = context;
  const roleHolder = own(inForce.policy.agents, step.agent) || step.source !== "spans" ? step.agent : step.caller;
  const role = own(inForce.policy.agents, roleHolder ?? "")?.role ?? "";
  const input = { agent: step.agent, role, depth: grant?.depth ?? 0, effect, now, cited: citedBy(context) };
  const ofPolicy: Outcome[] = inForce.rules.evaluate(input);
  const ofTask = trajectory.task?.rules?.evaluate(input);
  return ofTask ? [...ofPolicy, ...ofTask.map((outcome): Outcome => ({ ...outcome, ofTask: true }))] : ofPolicy;
}

/** How `effect.masked` names a rule. */
export function maskedName({ id, ofTask }: Outcome): string {
  return ofTask ? `task/${id}` : id;
}

/** The outcomes for the step's recorded effect, in which a rule that masking would have fooled counts as before. */
export function outcomesOf(context: Context): Outcome[] {
  const { effect } = context.step;
  const outcomes = evaluateRules(context, effect);
  if (!effect.masked) return outcomes;
  const masked = new Set(effect.masked);
  const restored = [...masked].flatMap((name): Outcome[] => {
    const ofTask = name.startsWith("task/");
    const id = ofTask ? name.slice("task/".length) : name;
    const rules = ofTask ? context.trajectory.task?.step.terms?.rules : context.inForce.policy.rules;
    const rule: RuleLogic | undefined = own(rules, id);
    if (!rule || rule.permit !== undefined) return [];
    return [{ id, rule, outcome: rule.forbid === undefined ? "unmet" : "forbids", ...(ofTask && { ofTask }) }];
  });
  return [...outcomes.filter((outcome) => !masked.has(maskedName(outcome))), ...restored];
}
