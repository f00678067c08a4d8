import { checkInputOf, type State } from "../core/transitions/steps.ts";
import { contextOf } from "../core/checks/decide.ts";
import { evaluateRules, maskedName } from "../core/checks/rule-outcomes.ts";
import type { Effect, RealOutcome } from "../core/records/effect.ts";
import type { StepFacts } from "../core/records/record.ts";
import { VERBS } from "../core/records/scope.ts";

/** A rule that masking fooled: what it says of the real effect, and of the masked one. */
interface Fooled {
  name: string;
  real: RealOutcome;
  seen: RealOutcome;
}

/** The step with what a verifier needs to reach the real effect's verdict from the masked one. That holds no value. */
export function withMaskingNoted(state: State, facts: StepFacts, unmasked: Effect, time: string): StepFacts {
  const fooled = fooledRules(state, facts, unmasked, time);
  const effect = { ...facts.effect };
  if (state.governance.semantics.seesThroughMasks) {
    // `extract` gives both effects the same list where it masked nothing.
    const verbs = VERBS.filter((verb) => effect[verb] !== unmasked[verb]);
    if (verbs.length > 0) effect.maskedVerbs = verbs;
    if (fooled.length > 0) effect.realOutcomes = Object.fromEntries(fooled.map(({ name, real }) => [name, real]));
  } else {
    const masked = fooled.filter(isEased).map(({ name }) => name);
    if (masked.length > 0) effect.masked = masked;
  }
  return { ...facts, effect };
}

function fooledRules(state: State, facts: StepFacts, unmasked: Effect, time: string): Fooled[] {
  const context = contextOf(checkInputOf(state, facts, time), facts);
  const outcomesOn = (effect: Effect): Map<string, RealOutcome> =>
    new Map(evaluateRules(context, effect).map((one) => [maskedName(one), one.outcome]));
  const [real, seen] = [outcomesOn(unmasked), outcomesOn(facts.effect)];
  return [...new Set([...real.keys(), ...seen.keys()])]
    .sort()
    .map((name): Fooled => ({ name, real: real.get(name) ?? "none", seen: seen.get(name) ?? "none" }))
    .filter((rule) => rule.real !== rule.seen);
}

/** Masking took away its objection, or made it a permit. */
function isEased({ real, seen }: Fooled): boolean {
  return (seen === "none" && real !== "permits") || (real === "none" && seen === "permits");
}
