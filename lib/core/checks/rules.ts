import type { Failure } from "./context.ts";
import type { Outcome } from "./rule-outcomes.ts";

function priorityOf({ rule }: Outcome): number {
  return rule.priority ?? 0;
}

function isBreach({ outcome }: Outcome): boolean {
  return outcome === "forbids" || outcome === "unmet";
}

function strongestPermit(outcomes: Outcome[]): Outcome | undefined {
  let strongest: Outcome | undefined;
  for (const candidate of outcomes) {
    if (candidate.outcome !== "permits") continue;
    if (!strongest || priorityOf(candidate) > priorityOf(strongest)) strongest = candidate;
  }
  return strongest;
}

function isDefeated(breach: Outcome, permit: Outcome | undefined): boolean {
  return breach.rule.kind === "defeasible" && permit !== undefined && priorityOf(permit) > priorityOf(breach);
}

function naming({ id, ofTask, as }: Outcome): Pick<Failure, "rule" | "ofTask" | "as"> {
  return { rule: id, ...(ofTask && { ofTask }), ...(as !== undefined && { as }) };
}

/** The breaches of one sort that no permit outranks. */
export function standingBreaches(outcomes: Outcome[], sort: "forbids" | "unmet"): Failure[] {
  const permit = strongestPermit(outcomes);
  return outcomes
    .filter((breach) => breach.outcome === sort && !isDefeated(breach, permit))
    .map((breach) => ({
      code: sort === "forbids" ? "forbidden" : "unmet",
      verdict: breach.rule.kind === "escalation" ? "escalate" : "block",
      ...naming(breach),
    }));
}

/** Does a `forbid` match? A rule that throws blocks, whatever its kind. */
export function checkRules(outcomes: Outcome[]): Failure[] {
  if (outcomes.length === 0) return [];
  const thrown = outcomes.filter(({ outcome }) => outcome === "threw");
  return [
    ...standingBreaches(outcomes, "forbids"),
    ...thrown.map((outcome): Failure => ({ code: "rule_threw", ...naming(outcome) })),
  ];
}

/** The permit that outranked a defeasible rule, if one did. */
export function basisOf(outcomes: Outcome[]): string | undefined {
  const permit = strongestPermit(outcomes);
  return outcomes.some((outcome) => isBreach(outcome) && isDefeated(outcome, permit)) ? permit?.id : undefined;
}
