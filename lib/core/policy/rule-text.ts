// The words for a rule. No verdict depends on them. The dashboard loads this file, so it imports no evaluator.
import { triggerOf, type Rule } from "../records/policy.ts";
import { mapsOf, type ArgumentValue, type RuleMap, type Trigger } from "../records/rule-map.ts";
import { VERBS, type Verb } from "../records/scope.ts";

const DOING: Readonly<Record<Verb, string>> = {
  read: "reading",
  write: "writing",
  delete: "deleting",
  run: "running",
  fetch: "contacting",
  call: "calling",
  tell: "telling",
};
const EVERYTHING: Readonly<Partial<Record<Verb, string>>> = { run: "any program", fetch: "any host", call: "any tool" };

function anyOf(items: readonly string[]): string {
  return items.length < 2 ? items.join() : `${items.slice(0, -1).join(", ")} or ${items.at(-1)}`;
}

function patternWords(verb: Verb, pattern: string): string {
  if (pattern === "**" && ["read", "write", "delete"].includes(verb)) return "anything in the project";
  if (pattern === "*") return EVERYTHING[verb] ?? pattern;
  return pattern.includes(" ") ? `"${pattern}"` : pattern;
}

/** Verbs with the same patterns share them: "writing or deleting tests/**". */
function verbWords(map: RuleMap): string {
  const byObject = new Map<string, string[]>();
  for (const verb of VERBS) {
    if (!map[verb]) continue;
    const object = anyOf(map[verb].map((pattern: string): string => patternWords(verb, pattern)));
    byObject.set(object, [...(byObject.get(object) ?? []), DOING[verb]]);
  }
  return [...byObject].map(([object, doing]): string => `${anyOf(doing)} ${object}`).join(", or ") || "calling a tool";
}

function argumentWords({ arg, above, below, in: among, notIn }: RuleMap): string {
  const values = (list: ArgumentValue[]): string[] => list.map((value: ArgumentValue): string => JSON.stringify(value));
  const tests = [
    above !== undefined && `above ${above}`,
    below !== undefined && `below ${below}`,
    among && `equal to ${anyOf(values(among))}`,
    notIn && `other than ${anyOf(values(notIn))}`,
  ];
  return arg === undefined ? "" : ` with ${arg} ${tests.filter(Boolean).join(" and ")}`;
}

function mapWords(map: RuleMap): string {
  const { except = [], sweeping, measured } = map;
  const spared = [
    ...except.map((pattern: string): string =>
      pattern === "**" ? "what is in the project" : patternWords("tell", pattern),
    ),
    ...(map.exceptOwn ? ["what the agent itself creates"] : []),
    ...(map.exceptListed ? ["what is only listed"] : []),
  ];
  const limits = [
    map.wholly ? "only what lies wholly there" : map.named && "where the step names it",
    sweeping !== undefined && `${sweeping ? "by" : "not by"} a command that ranges over the whole project`,
    measured !== undefined && `${measured ? "in" : "not in"} a confined command's measured changes`,
    spared.length > 0 && `but not ${anyOf(spared)}`,
  ].filter(Boolean);
  const also = map.with ? ` while also ${mapWords(map.with)}` : "";
  return `${verbWords(map)}${argumentWords(map)}${limits.length > 0 ? ` (${limits.join("; ")})` : ""}${also}`;
}

/** A condition as people read it: CEL as it is written, and maps as a phrase such as "deleting tests/**". */
export function triggerWords(trigger: Trigger): string {
  return typeof trigger === "string" ? trigger : mapsOf(trigger).map(mapWords).join("; or ");
}

/** The sentence that a rule's maps make, whatever its own text says. */
export function ruleSentence(rule: Rule): string {
  const doing = triggerWords(triggerOf(rule) ?? "");
  if (rule.permit !== undefined) return `Defeasible rules of lower priority do not stop ${doing}.`;
  if (rule.when !== undefined) return `Before ${doing}, cite evidence that shows: ${rule.needs}.`;
  if (rule.kind === "escalation") return `A person approves ${doing}.`;
  return `No ${doing}${rule.kind === "defeasible" ? ", unless a permission outranks this rule" : ""}.`;
}

/** What to show for a rule: its text, or else its sentence. */
export function ruleText(rule: Rule): string {
  return rule.text ?? ruleSentence(rule);
}
