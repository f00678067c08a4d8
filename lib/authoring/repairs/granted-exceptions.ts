import { ruleVersion } from "../../gate/tokens.ts";
import { own } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { exemption } from "./exempt.ts";
import { type History, trajectoriesAmong } from "./history.ts";
import { ENOUGH, type Suggestion } from "./suggestion.ts";

/** Did the policy's rule stop this step? A task may have a rule of the same name. */
export function wasStoppedBy(step: StepRecord, id: string): boolean {
  return step.findings?.some(({ rule, ofTask }) => rule === id && !ofTask) ?? false;
}

/** Escalation rules to which people have only ever said yes. One refusal keeps it silent. */
export function grantedExceptions({ governance, exceptions, dispositions }: History): Suggestion[] {
  const { rules } = governance.policy;
  return Object.keys(rules ?? {}).flatMap((id): Suggestion[] => {
    const theirs = exceptions.filter(({ step }) => wasStoppedBy(step, id));
    if (own(rules, id)?.kind !== "escalation" || theirs.length < ENOUGH.exceptions.granted) return [];
    const since = ruleVersion(governance, id);
    const asked = theirs.filter(({ step }) => step.version >= since);
    const granted = asked.filter(({ status }) => status === "ratified").map(({ step }) => step);
    const trajectories = trajectoriesAmong(granted);
    if (asked.some(({ status }) => status === "rejected")) return [];
    if (granted.length < ENOUGH.exceptions.granted || trajectories < ENOUGH.exceptions.trajectories) return [];
    // To let a request lapse is also a way to say no.
    const lapsed = asked.filter(({ status }) => status === "expired").length;
    if (lapsed * ENOUGH.exceptions.granted > granted.length) return [];
    const stillStopped = dispositions
      .filter(({ step, disposition }) => disposition === "incident" && wasStoppedBy(step, id))
      .map(({ step }) => step);
    const patch = exemption(governance, id, { spared: granted, stillStopped });
    if (!patch) return [];
    return [
      {
        kind: "granted_exceptions",
        subject: id,
        title: `Stop asking for what the rule ${id} is always granted`,
        reason:
          `People granted ${granted.length} exceptions to the rule in ${trajectories} trajectories, and refused none` +
          `${lapsed > 0 ? ` (${lapsed} more lapsed)` : ""}. Steps like those would no longer wait for a person.`,
        caution: "Agents may be careful because they know that a person looks.",
        evidence: granted,
        weighed: [...asked.map(({ step }) => step), ...stillStopped],
        patch,
      },
    ];
  });
}
