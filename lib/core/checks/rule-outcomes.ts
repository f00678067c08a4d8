import type { Cited } from "../policy/cel/values.ts";
import { escapeGlob } from "../policy/glob/glob.ts";
import type { RuleInput } from "../policy/rule.ts";
import type { RuleOutcome } from "../policy/rules.ts";
import { isAdmitted } from "../records/decision.ts";
import type { Effect, RealOutcome } from "../records/effect.ts";
import { own } from "../records/json.ts";
import type { RuleLogic } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { VERBS } from "../records/scope.ts";
import type { Context } from "./context.ts";
import { listedAgentFor } from "./grants.ts";
import { listedAgent, NAMELESS } from "./listed.ts";
import { proofsOf } from "./proof.ts";
import { type InForce, projectOf, type TrajectoryState } from "./state.ts";

export interface Outcome extends RuleOutcome {
  ofTask?: true;
  /** The listed agent for which the rule had this outcome, where it had another for the helper that took the step. */
  as?: string;
}

/** Who acts and what it cites, as one evaluation of the rules sees them. */
interface Actor {
  agent: string;
  role: string;
  cited: Cited[];
}

const TASK_PREFIX = "task/";

/** Only an admitted result of this trajectory is evidence. */
export function evidenceNamed(trajectory: TrajectoryState, id: string): StepRecord | undefined {
  const step = trajectory.steps.get(id);
  return step?.effect.type === "result" && isAdmitted(step) ? step : undefined;
}

function citedBy({ step, trajectory, inForce }: Context, authorOf: (result: StepRecord) => string): Cited[] {
  return (step.evidence ?? []).flatMap((id) => {
    const result = evidenceNamed(trajectory, id);
    const effect = result && trajectory.steps.get(result.terms?.of ?? "")?.effect;
    if (!result || !effect) return [];
    // A span may name any agent. Outside its trace's own steps, it is only the word of whoever sent it.
    const isHearsay = result.source === "spans" && step.source !== "spans";
    const cited: Cited = { ok: result.terms?.ok === true, agent: (isHearsay && result.caller) || authorOf(result) };
    for (const verb of VERBS) if (effect[verb]) cited[verb] = effect[verb];
    const proofs = inForce.semantics.provenEvidence
      ? (): Cited[][] => proofsOf(trajectory, result, cited.agent)
      : undefined;
    if (!effect.maskedVerbs || !inForce.semantics.seesThroughMasks) return [{ ...cited, proofs }];
    const literal = { ...cited };
    for (const verb of effect.maskedVerbs) literal[verb] = effect[verb]?.map(escapeGlob);
    return [{ ...cited, literal, proofs }];
  });
}

function roleOf({ inForce }: Context, agent: string | undefined): string | undefined {
  return listedAgent(inForce, agent)?.role;
}

function ownActor(context: Context): Actor {
  const { agent, source, caller } = context.step;
  const role = roleOf(context, agent) ?? (source === "spans" ? roleOf(context, caller) : undefined) ?? "";
  return { agent, role, cited: citedBy(context, (result) => result.agent) };
}

/** For an unlisted agent's step: the listed agents that stand for it, each as the actor. Otherwise empty. */
function listedActors(context: Context, itself: Actor): Actor[] {
  const { step, trajectory, inForce, grant } = context;
  if (itself.cited.length === 0 && listedAgent(inForce, step.agent)) return [];
  const listedFor = (agent: string, under: string | undefined): string =>
    listedAgentFor(inForce, trajectory, { agent, grant: under }) ?? agent;
  const cited = citedBy(context, ({ agent, under }) => listedFor(agent, under));
  const agents = new Set([listedFor(step.agent, grant?.id)]);
  // In a trace the nearest listed agent is only a name in a span. The sender's token is what stands for the helper.
  if (step.source === "spans" && step.caller && !listedAgent(inForce, step.agent)) agents.add(step.caller);
  if (cited.every(({ agent }, place) => agent === itself.cited[place]?.agent)) agents.delete(step.agent);
  return [...agents].map((agent) => ({ agent, role: roleOf(context, agent) ?? itself.role, cited }));
}

/** A permit counts for an enrolled agent only if it would also hold for one with no name. */
function withoutPermitsByName({ enrolled, rules }: InForce, input: RuleInput, outcomes: Outcome[]): Outcome[] {
  if (!outcomes.some(({ outcome }) => outcome === "permits") || !enrolled.has(input.agent)) return outcomes;
  const nameless = rules.evaluate({ ...input, agent: NAMELESS });
  const earned = new Set(nameless.flatMap(({ id, outcome }) => (outcome === "permits" ? [id] : [])));
  return outcomes.filter(({ id, outcome }) => outcome !== "permits" || earned.has(id));
}

function evaluateFor({ agent, role, cited }: Actor, context: Context, effect: Effect): Outcome[] {
  const { inForce, trajectory, grant, now, step } = context;
  const { semantics } = inForce;
  // A task is judged in the project that it names.
  const project = trajectory.task ? projectOf(trajectory, semantics) : step.terms?.project;
  const input = { agent, role, depth: grant?.depth ?? 0, project, effect, now, cited, semantics };
  const ofPolicy = withoutPermitsByName(inForce, input, inForce.rules.evaluate(input));
  const ofTask = trajectory.task?.rules?.evaluate(input);
  return ofTask ? [...ofPolicy, ...ofTask.map((outcome): Outcome => ({ ...outcome, ofTask: true }))] : ofPolicy;
}

/** How an effect names a rule. */
export function maskedName({ id, ofTask }: Outcome): string {
  return ofTask ? TASK_PREFIX + id : id;
}

/** The policy's rules by id, then the task's. */
function inOrder(outcomes: Outcome[]): Outcome[] {
  return outcomes.sort((a, b) => Number(a.ofTask ?? false) - Number(b.ofTask ?? false) || (a.id < b.id ? -1 : 1));
}

/** A rule objects or throws if it does in either list. It permits only if it does in both. */
function stricterOf(first: Outcome[], second: Outcome[]): Outcome[] {
  const firstByName = new Map(first.map((outcome) => [maskedName(outcome), outcome]));
  const kept = new Map([...firstByName].filter(([, { outcome }]) => outcome !== "permits"));
  for (const other of second) {
    const name = maskedName(other);
    const earlier = firstByName.get(name);
    if (earlier?.outcome === other.outcome) kept.set(name, earlier);
    else if (other.outcome !== "permits" && earlier?.outcome !== "threw") kept.set(name, other);
  }
  return inOrder([...kept.values()]);
}

/** What the policy's and the task's rules say of an effect. Each evaluation has its own budget. */
export function evaluateRules(context: Context, effect: Effect): Outcome[] {
  const itself = ownActor(context);
  let outcomes = evaluateFor(itself, context, effect);
  if (!context.inForce.semantics.bindsHelpers) return outcomes;
  for (const actor of listedActors(context, itself)) {
    const others = evaluateFor(actor, context, effect);
    const isAnother = actor.agent !== itself.agent;
    outcomes = stricterOf(outcomes, isAnother ? others.map((one) => ({ ...one, as: actor.agent })) : others);
  }
  return outcomes;
}

function ruleNamed({ trajectory, inForce }: Context, name: string): Omit<Outcome, "outcome"> | undefined {
  const ofTask = name.startsWith(TASK_PREFIX);
  const id = ofTask ? name.slice(TASK_PREFIX.length) : name;
  const rule: RuleLogic | undefined = own(ofTask ? trajectory.task?.step.terms?.rules : inForce.policy.rules, id);
  return rule && { id, rule, ...(ofTask && { ofTask }) };
}

/** The outcome that a rule of this form has when it applies. */
function outcomeWhenMet({ forbid, permit }: RuleLogic): Outcome["outcome"] {
  return permit !== undefined ? "permits" : forbid !== undefined ? "forbids" : "unmet";
}

function withMasked(context: Context, outcomes: Outcome[], masked: ReadonlySet<string>): Outcome[] {
  const restored = [...masked].flatMap((name): Outcome[] => {
    const named = ruleNamed(context, name);
    return !named || named.rule.permit !== undefined ? [] : [{ ...named, outcome: outcomeWhenMet(named.rule) }];
  });
  return [...outcomes.filter((outcome) => !masked.has(maskedName(outcome))), ...restored];
}

function withRealOutcomes(context: Context, outcomes: Outcome[], real: Record<string, RealOutcome>): Outcome[] {
  const restored = Object.entries(real).flatMap(([name, outcome]): Outcome[] => {
    const named = ruleNamed(context, name);
    if (!named || outcome === "none") return [];
    // An outcome that no rule of this form can have is no reason to admit a step.
    return [{ ...named, outcome: outcome === outcomeWhenMet(named.rule) ? outcome : "threw" }];
  });
  return inOrder([...outcomes.filter((outcome) => !Object.hasOwn(real, maskedName(outcome))), ...restored]);
}

/** The outcomes for the recorded effect. Where masking would change a rule's outcome, the unmasked one counts. */
export function outcomesOf(context: Context): Outcome[] {
  const { effect } = context.step;
  const seen = evaluateRules(context, effect);
  const outcomes = effect.masked ? withMasked(context, seen, new Set(effect.masked)) : seen;
  const real = context.inForce.semantics.seesThroughMasks ? effect.realOutcomes : undefined;
  return real ? withRealOutcomes(context, outcomes, real) : outcomes;
}
