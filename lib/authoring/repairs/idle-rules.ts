import { ruleVersion } from "../../gate/tokens.ts";
import { versionOf } from "../../core/governance/state.ts";
import { verbsOf } from "../../core/policy/map/compile.ts";
import { triggerOf } from "../../core/records/policy.ts";
import { mapsOf } from "../../core/records/rule-map.ts";
import { VERBS } from "../../core/records/scope.ts";
import { triggerTest } from "./exempt.ts";
import { namesProject } from "../../core/policy/rule.ts";
import { DAY, type History } from "./history.ts";
import { ENOUGH, type Suggestion } from "./suggestion.ts";

/** Rules that have had nothing to say for weeks of traffic. */
export function idleRules({ governance, now, trajectories, firedRules }: History): Suggestion[] {
  const steps = trajectories.flat();
  return Object.entries(governance.policy.rules ?? {}).flatMap(([id, rule]): Suggestion[] => {
    if (firedRules.has(id)) return [];
    const { time, index } = versionOf(governance, ruleVersion(governance, id));
    const days = Math.floor((now - Date.parse(time)) / DAY);
    const since = steps.filter((step) => step.index > index);
    if (days < ENOUGH.idleRule.days || since.length < ENOUGH.idleRule.steps) return [];
    // A `needs` that is always met leaves no mark on a record, and yet the rule is at work.
    // A step's record does not say its project, so one that names it cannot be tried here.
    if (rule.when !== undefined && (namesProject(rule) || since.some(triggerTest(governance, rule)))) return [];
    const condition = triggerOf(rule);
    const verbs =
      typeof condition === "string"
        ? VERBS.filter((verb) => condition.includes(`effect.${verb}`))
        : mapsOf(condition).flatMap(verbsOf);
    const nearest = since.filter(({ effect }) => verbs.some((verb) => verb in effect));
    return [
      {
        kind: "idle_rule",
        subject: id,
        title: `Remove the rule ${id}, which never fires`,
        reason: `The rule has read as it does for ${days} days, and has matched no step in that time.`,
        caution:
          rule.permit === undefined
            ? "A rule that nobody has tried to break may be worth keeping. If it should have fired, its condition is wrong: mend that instead."
            : "If the permission should have applied, its condition is wrong: mend that instead.",
        evidence: nearest.length > 0 ? nearest : since,
        weighed: [],
        patch: { rules: { [id]: null } },
      },
    ];
  });
}
