import type { Effect } from "../records/effect.ts";
import { HoldfastError, messageOf } from "../records/errors.ts";
import { triggerOf, type RuleLogic } from "../records/policy.ts";
import { LATEST_SEMANTICS, type Semantics } from "../records/semantics.ts";
import { attempt } from "./cel/loops.ts";
import { compileCondition, type Condition } from "./cel/condition.ts";
import type { Cited, Frame } from "./cel/values.ts";
import { freshBudget, globsOverlap } from "./glob/relations.ts";
import { entryGlob, patternGlob, type Glob } from "./glob/syntax.ts";
import { escapeGlob } from "./glob/glob.ts";
import { compileMaps, type Runnable } from "./map/compile.ts";
import { foldCase } from "./map/patterns.ts";
import { mapProblems } from "./map/problems.ts";
import { within, type Problem } from "./validate/problem.ts";

export interface RuleInput {
  agent: string;
  /** `""` for an agent without a role. */
  role: string;
  depth: number;
  /** Left out where the task names none, which rules see as `""`. */
  project?: string;
  effect: Effect;
  now: number;
  cited: readonly Cited[];
  /** The default is the latest. */
  semantics?: Semantics;
}

export type Outcome = "forbids" | "permits" | "unmet" | "threw";

export interface CompiledRule {
  id: string;
  rule: RuleLogic;
  /** Its `forbid`, `permit` or `when`. */
  trigger: Runnable;
  needs: Condition | undefined;
  until: number;
  agents: Glob[] | undefined;
  /** In lower case. */
  projects: Glob[] | undefined;
}

export const CONDITION_FIELDS = ["forbid", "permit", "when", "needs"] as const;

/** A time of day without a zone would mean different moments on different machines. */
const MOMENT = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

export function untilOf({ until }: RuleLogic): number {
  return until === undefined ? Infinity : MOMENT.test(until) ? Date.parse(until) : Number.NaN;
}

/** Paths are relative to the rule. */
export function ruleProblems(rule: RuleLogic): Problem[] {
  const problems: Problem[] = [];
  const fields = CONDITION_FIELDS.filter((field: keyof RuleLogic): boolean => rule[field] !== undefined);
  if (!["forbid", "permit", "when,needs"].includes(fields.join())) {
    problems.push({ path: [], message: "a rule has exactly one of forbid, permit, or when with needs" });
  }
  for (const field of fields) {
    const condition = rule[field] ?? "";
    if (typeof condition !== "string") {
      problems.push(...within([field], mapProblems(condition)));
      continue;
    }
    try {
      if (!compileCondition(condition).usesCited || field === "needs") continue;
      problems.push({ path: [field], message: "cited can be used only in needs" });
    } catch (error) {
      problems.push({ path: [field], message: messageOf(error) });
    }
  }
  if (Number.isNaN(untilOf(rule))) {
    problems.push({ path: ["until"], message: "it must be a time with its zone, such as 2030-01-31T00:00:00Z" });
  }
  return problems;
}

/** Those of a rule's conditions that are written in CEL. */
export function celConditionsOf(rule: RuleLogic): [field: (typeof CONDITION_FIELDS)[number], Condition][] {
  return CONDITION_FIELDS.flatMap((field): ReturnType<typeof celConditionsOf> => {
    const source = rule[field];
    return typeof source === "string" ? [[field, compileCondition(source)]] : [];
  });
}

/** By `projects`, or in CEL. The rule must compile. */
export function namesProject(rule: RuleLogic): boolean {
  const reads = ([, { usesProject }]: [string, Condition]): boolean => usesProject;
  return rule.projects !== undefined || celConditionsOf(rule).some(reads);
}

export function compileRule(id: string, rule: RuleLogic): CompiledRule {
  const [problem] = ruleProblems(rule);
  if (problem !== undefined) {
    const where = problem.path.length === 0 ? "" : ` at ${problem.path.join(".")}`;
    throw new HoldfastError("invalid", `The rule ${JSON.stringify(id)} is refused${where}: ${problem.message}.`);
  }
  const trigger = triggerOf(rule) ?? "";
  return {
    id,
    rule,
    trigger: typeof trigger === "string" ? compileCondition(trigger) : compileMaps(trigger, rule.permit === undefined),
    needs: rule.needs === undefined ? undefined : compileCondition(rule.needs),
    until: untilOf(rule),
    agents: rule.agents?.map(patternGlob.name),
    projects: rule.projects?.map(projectGlob),
  };
}

function projectGlob(pattern: string): Glob {
  return patternGlob.name(foldCase(pattern));
}

function isAmong(patterns: Glob[], text: string): boolean | undefined {
  const [name, budget] = [entryGlob.name(escapeGlob(text)), freshBudget()];
  for (const pattern of patterns) {
    const answer = globsOverlap(name, pattern, budget);
    if (answer !== false) return answer;
  }
  return false;
}

/** Does a rule's `projects`, if it has any, name this project? */
export function bindsIn({ projects }: RuleLogic, project: string = ""): boolean {
  return projects === undefined || isAmong(projects.map(projectGlob), foldCase(project)) !== false;
}

function frameFor(input: RuleInput, mixedTypes: Frame["mixedTypes"]): Frame {
  const { agent, role, depth, project = "", effect, semantics = LATEST_SEMANTICS } = input;
  const { strictCel } = semantics;
  return {
    left: freshBudget().left,
    agent,
    role,
    depth,
    project,
    effect,
    cited: undefined,
    variables: [],
    strictCel,
    mixedTypes,
  };
}

function meets(needs: Condition, cited: Cited, frame: Frame): boolean | undefined {
  frame.cited = cited;
  const met = attempt(needs.run, frame);
  const isShown = met && cited.literal ? meets(needs, cited.literal, frame) : met;
  if (!isShown || !cited.proofs) return isShown;
  return cited.proofs().some((views: Cited[]): boolean => views.every((view: Cited) => meets(needs, view, frame)));
}

function run(compiled: CompiledRule, input: RuleInput, frame: Frame, applies: true | undefined): Outcome | undefined {
  const { rule, trigger, needs } = compiled;
  const holds = attempt(trigger.run, frame);
  if (holds === false) return undefined;
  if (holds === undefined || applies === undefined) return "threw";
  if (needs === undefined) return rule.permit === undefined ? "forbids" : "permits";
  let outcome: Outcome = "unmet";
  for (const cited of input.cited) {
    const met = meets(needs, cited, frame);
    if (met === true) return undefined;
    if (met === undefined) outcome = "threw";
  }
  return outcome;
}

/** What one rule says of a step, if anything. */
export function evaluateRule(compiled: CompiledRule, input: RuleInput): Outcome | undefined {
  const { until, agents, projects } = compiled;
  const bindsAgent = input.now < until && (agents === undefined || isAmong(agents, input.agent));
  const bindsHere = projects === undefined || isAmong(projects, foldCase(input.project ?? ""));
  if (bindsAgent === false || bindsHere === false) return undefined;
  const applies = bindsAgent && bindsHere;
  const frame = frameFor(input, "unmet");
  const outcome = run(compiled, input, frame, applies);
  if (!frame.strictCel || frame.mixedTypes === "unmet" || outcome === "threw") return outcome;
  // Mixed types fail only in a second run. A failure skips work, so in the first it could save a rule from running
  // out of steps, and admit what was blocked without `strictCel`.
  return run(compiled, input, frameFor(input, "fail"), applies);
}
