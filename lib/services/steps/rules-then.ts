import { canonicalJson } from "../../core/crypto/canonical.ts";
import { own } from "../../core/records/json.ts";
import type { Policy, Rule } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";

/** What a rule said of a step. `outranked`: it objected, and a permit of higher priority prevailed. */
export type RuleBearing = "forbade" | "unmet" | "threw" | "excepted" | "basis" | "outranked" | "permitted" | "silent";

export interface RuleThen {
  id: string;
  ofTask: boolean;
  rule: Rule;
  bearing: RuleBearing;
  /** What amendments have done to it since. */
  since?: "changed" | "removed";
}

interface Rulebooks {
  then: Policy;
  now: Policy;
  ofTask: [id: string, rule: Rule][];
}

/** Every rule that the step was judged by, as it read then. Those that had something to say come first. */
export function rulesThen(step: StepRecord, { then, now, ofTask }: Rulebooks): RuleThen[] {
  const all = [
    ...Object.entries(then.rules ?? {}).map(([id, rule]): RuleThen => {
      const current = own(now.rules, id);
      const isSame = current === rule || canonicalJson(current ?? null) === canonicalJson(rule);
      const since = isSame ? undefined : current ? "changed" : "removed";
      return { id, ofTask: false, rule, bearing: bearingOf(step, { id, rule, ofTask: false }), since };
    }),
    ...ofTask.map(([id, rule]): RuleThen => ({
      id,
      ofTask: true,
      rule,
      bearing: bearingOf(step, { id, rule, ofTask: true }),
    })),
  ];
  return [...all.filter(({ bearing }) => bearing !== "silent"), ...all.filter(({ bearing }) => bearing === "silent")];
}

function bearingOf(step: StepRecord, { id, rule, ofTask }: Pick<RuleThen, "id" | "rule" | "ofTask">): RuleBearing {
  if (!step.rules?.includes(id)) return "silent";
  const [found, waived] = [step.findings, step.waived].map((findings) =>
    findings?.find((finding) => finding.rule === id && Boolean(finding.ofTask) === ofTask),
  );
  if (found) return found.code === "rule_threw" ? "threw" : found.code === "unmet" ? "unmet" : "forbade";
  if (waived) return "excepted";
  if (rule.permit !== undefined) return step.basis === id ? "basis" : "permitted";
  // The task and the policy may each have a rule of this name, and only the other one may have matched.
  return rule.kind === "defeasible" && step.basis !== undefined ? "outranked" : "silent";
}
