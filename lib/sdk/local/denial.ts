import type { Decision, RuleChange } from "../../core/records/decision.ts";
import type { Answered } from "../await-answer.ts";
import { isStale } from "../steps.ts";

const MAX_CHANGES = 20;
const MAX_CHANGE_LENGTH = 1000;

function changeLine({ section, name, change, value }: RuleChange): string {
  const now = value === undefined ? "" : `: ${JSON.stringify(value).slice(0, MAX_CHANGE_LENGTH).toWellFormed()}`;
  return `- ${section}.${name} was ${change}${now}`;
}

/** Where a person answers an escalation. An older gate does not say, and has only the motion's page. */
export function linkOf({ link, motion }: Pick<Decision, "link" | "motion">, url: string): string {
  return link ?? `${url}/motions/${motion}`;
}

function adviceOn(decision: Answered, url: string): string[] {
  const { motion, closed, refusal } = decision;
  if (decision.verdict === "redact")
    return [`The prompt was not sent. Make the call again with this one:\n\n${decision.content}`];
  if (isStale(decision)) return ["If the call still keeps to the rules, make it again."];
  if (refusal || closed === "rejected")
    return ["Do not make this call again, or look for another way to the same effect unless their answer names one."];
  if (closed) return ["Nobody approved it. If the call is still needed, make it again, which asks anew."];
  if (motion !== undefined) {
    return [
      `A person has to approve this, and has not answered yet. Give the user this link: ${linkOf(decision, url)}`,
      "Make exactly the same call again later. It belongs to the same request, and is admitted once that is approved.",
    ];
  }
  return [
    "Do not look for another way to the same effect. If the rule is wrong for this work, tell the user why.",
    `They can propose a change at ${url}/motions/new or with holdfast propose.`,
  ];
}

/** What a model is told of a refused call: why, and the way forward. */
export function denialText(decision: Answered, url: string): string {
  const { reason, changes = [] } = decision;
  const lines = [`Holdfast: ${reason}`];
  if (changes.length > 0) lines.push("These rules have changed:", ...changes.slice(0, MAX_CHANGES).map(changeLine));
  if (changes.length > MAX_CHANGES) lines.push(`- and ${changes.length - MAX_CHANGES} more`);
  return [...lines, ...adviceOn(decision, url)].join("\n");
}
