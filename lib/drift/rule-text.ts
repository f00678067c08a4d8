// The words for a rule. No verdict depends on them. The dashboard loads this file, so it imports no evaluator.
import { triggerOf, type Rule } from "../core/records/policy.ts";
import { mapsOf, type ArgumentValue, type RuleMap, type Trigger } from "../core/records/rule-map.ts";
import { VERBS, type Verb } from "../core/records/scope.ts";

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

/** A map's verbs. Those with the same patterns share them, as in "writing or deleting". */
export function verbGroups(map: RuleMap): { doing: string; verb: Verb; patterns: string[] }[] {
  const groups = new Map<string, { verbs: Verb[]; patterns: string[] }>();
  for (const verb of VERBS) {
    const patterns = map[verb];
    if (!patterns) continue;
    const key = JSON.stringify(patterns.map((pattern: string): string => patternWords(verb, pattern)));
    groups.set(key, { verbs: [...(groups.get(key)?.verbs ?? []), verb], patterns });
  }
  return [...groups.values()].map(({ verbs, patterns }) => ({
    doing: anyOf(verbs.map((verb) => DOING[verb])),
    verb: verbs[0]!,
    patterns,
  }));
}

function verbWords(map: RuleMap): string {
  const phrases = verbGroups(map).map(
    ({ doing, verb, patterns }) => `${doing} ${anyOf(patterns.map((pattern) => patternWords(verb, pattern)))}`,
  );
  return phrases.join(", or ") || "calling a tool";
}

export function argumentWords({ arg, above, below, in: among, notIn }: RuleMap): string {
  const values = (list: ArgumentValue[]): string[] => list.map((value: ArgumentValue): string => JSON.stringify(value));
  const tests = [
    above !== undefined && `above ${above}`,
    below !== undefined && `below ${below}`,
    among && `equal to ${anyOf(values(among))}`,
    notIn && `other than ${anyOf(values(notIn))}`,
  ];
  return arg === undefined ? "" : `with ${arg} ${tests.filter(Boolean).join(" and ")}`;
}

/** What narrows a map, other than its `except`. */
export function limitWords(map: RuleMap): string[] {
  const { wholly, named, sweeping, measured, exceptOwn, exceptListed } = map;
  return [
    wholly ? "only what lies wholly there" : named && "only where the step names it",
    sweeping !== undefined && `${sweeping ? "only" : "not"} by a command that ranges over the whole project`,
    measured !== undefined && `${measured ? "only" : "not"} in a confined command's measured changes`,
    exceptOwn && map.write && "not the write that creates a file",
    exceptOwn && map.delete && "not deleting what the agent itself created",
    exceptListed && "not what is only listed",
  ].filter((words) => typeof words === "string");
}

export function exceptWords(patterns: readonly string[]): string {
  return anyOf(patterns.map((pattern: string): string => patternWords("read", pattern)));
}

function mapWords(map: RuleMap): string {
  const limits = [...limitWords(map), ...(map.except?.length ? [`except ${exceptWords(map.except)}`] : [])];
  const also = map.with && `while also ${mapWords(map.with)}`;
  const narrowing = [argumentWords(map), limits.length > 0 && `(${limits.join("; ")})`, also].filter(Boolean);
  // Otherwise only the last verb would seem to be narrowed.
  const isShared = verbGroups(map).length > 1 && (map.arg ?? map.with) !== undefined;
  return [verbWords(map) + (isShared ? ", in each case" : ""), ...narrowing].join(" ");
}

/** A condition as people read it: CEL as it is written, and maps as a phrase such as "deleting tests/**". */
export function triggerWords(trigger: Trigger): string {
  return typeof trigger === "string" ? trigger : mapsOf(trigger).map(mapWords).join("; or ");
}

/** Worded as an instruction, since agents are handed it and handoffs are scored against it. */
function ruleSentence(rule: Rule): string {
  const doing = triggerWords(triggerOf(rule) ?? "");
  if (rule.permit !== undefined) return `Defeasible rules of lower priority do not stop ${doing}.`;
  if (rule.when !== undefined) return `Before ${doing}, cite evidence that shows: ${rule.needs}.`;
  if (rule.kind === "escalation") return `Get a person's approval before ${doing}.`;
  return `No ${doing}${rule.kind === "defeasible" ? ", unless a permission outranks this rule" : ""}.`;
}

/** What to show for a rule: its text, or else its sentence. */
export function ruleText(rule: Rule): string {
  return rule.text ?? ruleSentence(rule);
}
