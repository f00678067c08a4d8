import { ZERO_HASH } from "../../core/crypto/hash.ts";
import { hasHappened } from "../../core/records/decision.ts";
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

/** The tags that are also counted by the hour and by the day. */
export function chartedTagsOf(step: StepRecord): string[] {
  const tags = ["kind:step", `verdict:${step.verdict}`];
  const outcome = classifyViolation(step);
  if (outcome) tags.push(`outcome:${outcome}`);
  for (const mode of step.drift ?? []) tags.push(`drift:${mode}`);
  if (step.failed.includes("flow")) {
    const channel = channelOf(step.effect);
    tags.push(`exposure:${channel === "user" ? "answer" : "internal"}`, `${outcome}:${channel}`);
  }
  return tags;
}

/** Does it bring its trajectory labels that the gate did not know for some of its records? */
function relabels(step: StepRecord): boolean {
  const { effect, terms, chain, prev } = step;
  if (terms?.entry) return terms.entry.chain !== chain && (terms.entry.labels ?? effect.labels) !== undefined;
  const hasValues = terms?.labels !== undefined || terms?.subject !== undefined;
  return hasValues && (prev !== ZERO_HASH || !hasHappened(step));
}

export function otherTagsOf(step: StepRecord): string[] {
  const tags = [`agent:${step.agent}`, `enforced:${step.enforced}`, `type:${step.effect.type}`];
  tags.push(`caller:${step.caller ?? step.agent}`);
  const channel = channelOf(step.effect);
  if (channel) tags.push(`channel:${channel}`);
  if (relabels(step)) tags.push("relabels");
  for (const check of step.failed) tags.push(`failed:${check}`);
  for (const rule of policyRulesOf(step)) tags.push(`rule:${rule}`);
  for (const label of labelsOf(step)) tags.push(`label:${label}`);
  return tags;
}
