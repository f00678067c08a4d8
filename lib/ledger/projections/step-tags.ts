import { channelOf } from "../../drift/channels.ts";
import type { StepRecord } from "../../core/records/record.ts";

export const OUTCOMES = ["prevented", "realised"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export function classifyViolation({
  verdict,
  enforced,
}: Pick<StepRecord, "verdict" | "enforced">): Outcome | undefined {
  if (verdict === "admit") return undefined;
  return enforced ? "prevented" : "realised";
}

/** The policy's rules that fired. A task's own rule of the same name is not one of them. */
export function policyRulesOf({ rules = [], basis, findings = [], waived = [] }: StepRecord): string[] {
  if (rules.length === 0 && basis === undefined) return [];
  const isTasksAlone = (rule: string): boolean => {
    const naming = [...findings, ...waived].filter((finding) => finding.rule === rule);
    return naming.length > 0 && naming.every(({ ofTask }) => ofTask);
  };
  return [...new Set(basis === undefined ? rules : [...rules, basis])].filter((rule) => !isTasksAlone(rule));
}

export function labelsOf({ effect, findings = [] }: StepRecord): string[] {
  if (!effect.labels && findings.length === 0) return [];
  return [...new Set([...(effect.labels ?? []), ...findings.flatMap(({ label }) => label ?? [])])];
}

/** The marks that are also counted by the hour and by the day. */
export function chartedMarksOf(step: StepRecord): string[] {
  const marks = ["kind:step", `verdict:${step.verdict}`];
  const outcome = classifyViolation(step);
  if (outcome) marks.push(`outcome:${outcome}`);
  for (const mode of step.drift ?? []) marks.push(`drift:${mode}`);
  if (step.failed.includes("flow")) {
    const channel = channelOf(step.effect);
    marks.push(`exposure:${channel === "user" ? "answer" : "internal"}`);
  }
  return marks;
}

export function otherMarksOf(step: StepRecord): string[] {
  const marks = [`agent:${step.agent}`, `enforced:${step.enforced}`, `type:${step.effect.type}`];
  marks.push(`caller:${step.caller ?? step.agent}`);
  const channel = channelOf(step.effect);
  if (channel) marks.push(`channel:${channel}`);
  for (const check of step.failed) marks.push(`failed:${check}`);
  for (const rule of policyRulesOf(step)) marks.push(`rule:${rule}`);
  for (const label of labelsOf(step)) marks.push(`label:${label}`);
  return marks;
}
