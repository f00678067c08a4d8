import type { Decision, RuleChange } from "../../core/records/decision.ts";
import { isStale } from "../steps.ts";

const MAX_CHANGES = 20;
const MAX_CHANGE_LENGTH = 1000;

function changeLine({ section, name, change, value }: RuleChange): string {
  const now = value === undefined ? "" : `: ${JSON.stringify(value).slice(0, MAX_CHANGE_LENGTH).toWellFormed()}`;
  return `- ${section}.${name} was ${change}${now}`;
}

/** What a model is told of a refused call: why, and the way forward. */
export function denialText(decision: Decision, url: string): string {
  const { reason, changes = [], motion } = decision;
  const lines = [`Holdfast: ${reason}`];
  if (changes.length > 0) lines.push("These rules have changed:", ...changes.slice(0, MAX_CHANGES).map(changeLine));
  if (changes.length > MAX_CHANGES) lines.push(`- and ${changes.length - MAX_CHANGES} more`);
  if (isStale(decision)) lines.push("If the call still keeps to the rules, make it again.");
  else if (motion !== undefined) {
    lines.push(
      `A person has to approve this. Give the user this link: ${url}/motions/${motion}`,
      "Once it is approved, make exactly the same call again, and it will be admitted once.",
    );
  } else {
    lines.push(
      "Do not look for another way to the same effect. If the rule is wrong for this work, tell the user why.",
      `They can propose a change at ${url}/motions/new or with holdfast propose.`,
    );
  }
  return lines.join("\n");
}
