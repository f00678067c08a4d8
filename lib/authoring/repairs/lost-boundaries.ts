import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { listed } from "../meaning/change.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import type { Rule } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { compilePolicy } from "../compile/compile.ts";
import { groupBy, type History, trajectoriesAmong } from "./history.ts";
import { ENOUGH, type Suggestion } from "./suggestion.ts";

const MOST_BOUNDARIES = 5;
const LONGEST_RULE_TEXT = 300;

function distinct(names: string[]): string[] {
  return [...new Set(names)].sort();
}

/** The sentence as rules for those who were not told it, if all of it becomes rules that pass their own tests. */
function asRules(text: string, handoffs: StepRecord[]): Rule[] {
  try {
    const { policy, compiled, uncompiled } = compilePolicy({ instructions: text });
    const isWhole =
      uncompiled.length === 0 && compiled.every(({ made }) => made.every((one) => one.startsWith("rule ")));
    const agents = distinct(handoffs.map(({ agent, terms }) => terms?.to ?? agent));
    return isWhole ? Object.values(policy.rules ?? {}).map((rule) => ({ ...rule, agents })) : [];
  } catch (error) {
    if (isHoldfastError(error)) return [];
    throw error;
  }
}

/** For a limit that no rule can state. It is made of names that the records already hold. */
function asEscalation(handoffs: StepRecord[]): Rule {
  const agents = distinct(handoffs.map(({ agent }) => agent));
  const ways = handoffs.map(({ effect, terms }) =>
    effect.type === "delegate"
      ? `effect.type == "delegate" && touches(effect.tell, ${JSON.stringify(`agent:${terms?.to}`)})`
      : 'effect.type == "memory.write"',
  );
  return {
    text: `A person checks that these handoffs by ${listed(agents)} keep the task's limits.`,
    kind: "escalation",
    agents,
    forbid: distinct(ways).join(" || "),
    drift: "memory",
  };
}

/** Boundaries that handoffs keep softening or dropping. The gate enforces a rule whatever a summary says. */
export function lostBoundaries({ governance, boundaries }: History): Suggestion[] {
  const often = [...groupBy(boundaries, ({ identity }) => identity).values()]
    .map((all) => ({ all, lost: all.filter(({ isLost }) => isLost).map(({ handoff }) => handoff) }))
    .filter(({ lost }) => trajectoriesAmong(lost) >= ENOUGH.boundary.trajectories)
    .filter(({ all, lost }) => lost.length >= all.length * ENOUGH.boundary.shareLost)
    .sort((first, second) => second.lost.length - first.lost.length);
  return often.slice(0, MOST_BOUNDARIES).flatMap(({ all, lost }): Suggestion[] => {
    // What one task labels is hidden, even if the others leave it bare.
    const { text, hasMaskedValue } = all.find((one) => one.hasMaskedValue) ?? all[0]!;
    const compiled = hasMaskedValue || text.length > LONGEST_RULE_TEXT ? [] : asRules(text, lost);
    const rules = (compiled.length > 0 ? compiled : [asEscalation(lost)])
      .map((rule) => [`boundary-${sha256Hex(canonicalJson(rule)).slice(0, 8)}`, rule] as const)
      .filter(([id]) => !own(governance.policy.rules, id));
    if (rules.length === 0) return [];
    const losers = listed(distinct(lost.map(({ agent }) => agent)));
    return [
      {
        kind: "lost_boundary",
        subject: rules.map(([id]) => id).join(" "),
        title:
          compiled.length > 0
            ? "Make a rule of a boundary that keeps getting lost"
            : "Have a person check the handoffs that keep losing a boundary",
        reason: `One boundary was softened or dropped by ${losers} in ${lost.length} of ${all.length} handoffs, across ${trajectoriesAmong(lost)} trajectories.`,
        caution:
          compiled.length > 0
            ? "The rule binds these agents in every task, also in those that set no such boundary."
            : "Holdfast could not make a rule of this boundary, so each such handoff would wait for a person. Putting the delegation's constraints in the next agent's prompt costs less.",
        evidence: lost,
        weighed: all.flatMap(({ handoff, task }) => [handoff, task]),
        patch: { rules: Object.fromEntries(rules) as unknown as JsonObject },
        quote: { text, isInPatch: compiled.length > 0 },
      },
    ];
  });
}
