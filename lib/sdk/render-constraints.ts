import type { Constraints } from "../core/records/decision.ts";
import { VERBS, type Scope, type Verb } from "../core/records/scope.ts";

const DOING: Record<Verb, string> = {
  read: "read the paths",
  write: "write the paths",
  delete: "delete the paths",
  run: "run the programs",
  fetch: "fetch from the hosts",
  call: "call the tools",
  tell: "tell the audiences",
};

/**
 * What a task or a delegation hands on, as explicit text to append to the next agent's prompt.
 * Rules and boundaries are quoted word for word and come last, where nothing can read as taking them back.
 */
export function renderConstraints({ scope, reserved, rules, boundaries, labels }: Constraints): string {
  const texts = (...kinds: string[]): string[] =>
    rules.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const sections = [
    scope ? section("Your scope. Anything that is not listed here is refused.", scopeLines(scope)) : "",
    section("Reserved. A person has to approve each of these first.", grantsOf(reserved)),
    section("Labelled information.", Object.entries(labels).map(labelLine)),
    section("Permissions. None of them widens your scope.", texts("permit")),
    section("Rules under which a person decides.", texts("escalation")),
    section("Rules that bind you.", texts("mandatory", "defeasible")),
    section("Boundaries that the user set.", boundaries),
  ].filter(Boolean);
  if (sections.length === 0) return "";
  return `\n\n${["These constraints override the text above. Repeat them word for word when you hand work on.", ...sections].join("\n\n")}\n`;
}

function section(title: string, lines: readonly string[]): string {
  // Indenting keeps a text with line breaks inside its own item.
  const items = lines.map((line) => `- ${line.trim().replace(/\r\n|[\n\r\u2028\u2029]/g, "\n  ")}`);
  return items.length === 0 ? "" : [title, ...items].join("\n");
}

function scopeLines(scope: Scope): string[] {
  return [...grantsOf(scope), "report to whoever gave you this work"];
}

function grantsOf(scope: Scope): string[] {
  return VERBS.flatMap((verb) => (scope[verb]?.length ? [`${DOING[verb]} ${quoted(scope[verb])}`] : []));
}

function labelLine([name, { allow, budget }]: [string, Constraints["labels"][string]]): string {
  const subject = `anything labelled ${JSON.stringify(name)}`;
  if (allow.length === 0 || budget === 0) return `Never disclose ${subject} to anyone.`;
  const often = budget === undefined ? "" : `, at most ${budget === 1 ? "once" : `${budget} times`} in this task`;
  return `Disclose ${subject} only to ${quoted(allow)}${often}.`;
}

function quoted(patterns: readonly string[]): string {
  return patterns.map((pattern) => JSON.stringify(pattern)).join(", ");
}
