import type { Effect } from "../records/effect.ts";
import type { JsonObject } from "../records/json.ts";
import type { RuleLogic } from "../records/policy.ts";
import type { Glob } from "./glob/syntax.ts";
import { commandsOfRule, indexCommands, type NamedCommands } from "./named-commands.ts";
import { pickRead, type ArgumentRead } from "./rule-arguments.ts";
import { ACTOR_SUBJECTS, type Clause, type Guard } from "./rule-guards.ts";
import { RuleIndex } from "./rule-index.ts";
import { compileRule, evaluateRule, type CompiledRule, type Outcome, type RuleInput } from "./rule.ts";

export interface RuleOutcome {
  id: string;
  rule: RuleLogic;
  outcome: Outcome;
}

export interface RuleSet {
  /** The rules that have something to say, sorted by id. It applies `until`, `agents` and `projects`, but no kind or priority. */
  evaluate(input: RuleInput): RuleOutcome[];
  /** The arguments read by rules that may apply to the effect. With only these, `evaluate` gives the same outcomes. */
  pickArguments(args: JsonObject, effect: Effect): JsonObject | undefined;
  commands: NamedCommands;
}

interface Reader {
  clauses: Clause[];
  reads: ArgumentRead[];
}

function indexClauses({ trigger, agents, projects }: CompiledRule): Clause[] {
  const mayHold = (): boolean => true;
  const named = agents?.map((glob: Glob): Guard => ({ subject: "agent", glob, mayHold }));
  const placed = projects?.map((glob: Glob): Guard => ({ subject: "project", glob, foldsCase: true, mayHold }));
  return [...trigger.clauses, ...(named ? [named] : []), ...(placed ? [placed] : [])];
}

function isAboutEffect(clause: Clause): boolean {
  return clause.every(({ subject }: Guard): boolean => !ACTOR_SUBJECTS.some((one: string): boolean => one === subject));
}

function readerOf({ trigger, needs }: CompiledRule): Reader | [] {
  const reads = [...trigger.reads, ...(needs?.reads ?? [])];
  return reads.length === 0 ? [] : { clauses: trigger.clauses.filter(isAboutEffect), reads };
}

function mayApply({ clauses }: Reader, effect: Effect): boolean {
  return clauses.every((clause: Clause): boolean => clause.some((guard: Guard): boolean => guard.mayHold(effect)));
}

/** Throws `invalid`, naming the first rule that cannot be compiled. A preview may give up by throwing in `betweenRules`. */
export function compileRules(rules: Readonly<Record<string, RuleLogic>>, betweenRules?: () => void): RuleSet {
  const compiled = Object.entries(rules)
    .sort(([a]: [string, RuleLogic], [b]: [string, RuleLogic]): number => (a < b ? -1 : 1))
    .map(([id, rule]: [string, RuleLogic]): CompiledRule => compileRule(id, rule));
  const index = new RuleIndex(compiled.map(indexClauses));
  const readers = compiled.flatMap(readerOf);
  const readerIndex = new RuleIndex(readers.map(({ clauses }: Reader): Clause[] => clauses));
  return {
    commands: indexCommands(compiled.flatMap(commandsOfRule)),
    evaluate(input: RuleInput): RuleOutcome[] {
      const outcomes: RuleOutcome[] = [];
      for (const position of index.candidates(input)) {
        betweenRules?.();
        const candidate = compiled[position];
        const outcome = candidate && evaluateRule(candidate, input);
        if (candidate && outcome) outcomes.push({ id: candidate.id, rule: candidate.rule, outcome });
      }
      return outcomes;
    },
    pickArguments(args: JsonObject, effect: Effect): JsonObject | undefined {
      if (readers.length === 0) return undefined;
      const reads: ArgumentRead[] = [];
      for (const position of readerIndex.candidates({ effect, agent: "", role: "" })) {
        const reader = readers[position];
        if (reader !== undefined && mayApply(reader, effect)) reads.push(...reader.reads);
      }
      return reads.length === 0 ? undefined : pickRead(args, reads);
    },
  };
}
