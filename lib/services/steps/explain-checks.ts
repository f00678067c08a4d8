import { NEEDS_NO_STATE } from "../../core/checks/fresh.ts";
import { explainFinding } from "../../gate/explain.ts";
import { type Check, CHECKS, type Finding, type Verdict } from "../../core/records/decision.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { isNote } from "../../core/records/step.ts";

export interface CheckResult {
  check: Check;
  /** `excepted`: it asked for a person, and an exception or a standing approval answered. */
  outcome: "passed" | "excepted" | Exclude<Verdict, "admit">;
  reasons: string[];
}

const NOT_ASKED = "it does not apply to a note, which touches nothing";

function listed(names: string[]): string {
  return names.length > 6 ? `${names.slice(0, 6).join(", ")} and ${names.length - 6} more` : names.join(", ");
}

const WHY_PASSED: Record<Check, (step: StepRecord) => string> = {
  fresh: ({ presented, enforced, effect }) => {
    if (!enforced) return "an observed step needs no state token";
    if (NEEDS_NO_STATE.has(effect.type)) return `a ${effect.type} step needs no state token`;
    return `the agent had seen the rules of policy version ${presented}, which were those in force`;
  },
  capability: ({ under, agent, effect }) =>
    under !== undefined
      ? `grant ${under} was live at every link`
      : effect.type === "task"
        ? `${agent} could open this task`
        : "it needed no grant",
  scope: ({ effect }) =>
    effect.uncertain
      ? "it was to run confined, and what its text showed was inside every scope and not reserved"
      : "its effect was certain, inside every scope that bound it, and not reserved",
  flow: ({ effect: { flows } }) =>
    flows
      ? `${listed(flows.map(({ label }) => label))} could reach ${listed([...new Set(flows.flatMap(({ to }) => to))])}`
      : "no label was on its way to anyone",
  rules: ({ basis }) =>
    basis === undefined ? "no rule forbade it" : `rule ${basis} permitted it, and outranked what forbade it`,
  evidence: ({ evidence }) =>
    evidence ? `it cited ${listed(evidence)}, and no rule needed more` : "no rule needed evidence that it lacked",
};

/** All six, each with why it passed or failed. `policy` is the one that judged the step. */
export function checksOf(step: StepRecord, policy: Policy): CheckResult[] {
  const explain = (finding: Finding): string => explainFinding(finding, step, policy);
  const lifted = step.standing === undefined ? "" : `, and standing approval ${step.standing} covers it`;
  return CHECKS.map((check): CheckResult => {
    const [failed = [], waived = []] = [step.findings, step.waived].map((all) =>
      all?.filter((one) => one.check === check),
    );
    const outcome = (["block", "escalate", "redact"] as const).find((strict) =>
      failed.some(({ verdict }) => verdict === strict),
    );
    if (outcome) return { check, outcome, reasons: [...new Set(failed.map(explain))] };
    if (waived.length > 0) return { check, outcome: "excepted", reasons: waived.map((one) => explain(one) + lifted) };
    const isAsked = check === "capability" || !isNote(step.effect.type);
    return { check, outcome: "passed", reasons: [isAsked ? WHY_PASSED[check](step) : NOT_ASKED] };
  });
}
