// The checks of `checksWrittenEntries`. They are kept out of compiling, so that a stored entry that fails them still runs.
import { canonicalJson } from "../../crypto/canonical.ts";
import { own } from "../../records/json.ts";
import { ID_PATTERN } from "../../records/names.ts";
import type { Policy, PolicyLabel, Rule, ToolMap } from "../../records/policy.ts";
import { VERBS, type Scope, type Verb } from "../../records/scope.ts";
import type { TaskAction } from "../../records/step.ts";
import { childrenOf, comparedTexts, descendants, fieldOf, isName, listOf, loopOf, textOf } from "../cel/syntax.ts";
import type { ListName, Node } from "../cel/syntax.ts";
import { compileCondition } from "../cel/condition.ts";
import { deadInMaps } from "../map/problems.ts";
import { deadExpressionProblem, deadGlobProblem, deadNameProblem, deadSourceProblem } from "./dead-patterns.ts";
import { problemAt, within, type Problem } from "./problem.ts";
import { CONDITION_FIELDS, ruleProblems } from "../rule.ts";
import { audienceReach } from "../scope.ts";
import { isToolPattern } from "../tool-maps.ts";
import { eachEntry, eachItem } from "./parts.ts";

/** By loop variable: what it runs over. */
type Ranges = ReadonlyMap<string, Node>;

/** The texts that an operand is written to be: itself, the items of a list, or those that its loop runs over. */
function writtenTexts(node: Node | undefined, ranges: Ranges): string[] {
  const source = node?.op === "id" ? ranges.get(node.args) : node;
  const items = source?.op === "list" ? source.args : [source];
  return items.flatMap((item: Node | undefined): string | [] => textOf(item) ?? []);
}

/** The list of the effect or of the evidence that an operand is made from. */
function listBehind(node: Node, ranges: Ranges): ListName | undefined {
  for (const part of descendants(node)) {
    const range = part.op === "id" ? ranges.get(part.args) : undefined;
    const list = listOf(part, "effect") ?? listOf(part, "cited") ?? (range && listBehind(range, new Map()));
    if (list !== undefined) return list;
  }
  return undefined;
}

function agentNameProblem(name: string): string | undefined {
  if (ID_PATTERN.test(name)) return undefined;
  return "no agent can have the name that agent is compared with; == and in know no wildcards, so write the name, or use startsWith";
}

function projectNameProblem(name: string): string | undefined {
  if (name.includes("*"))
    return "== and in know no wildcards, so write the project's name, or use projects or startsWith";
  return name === "" ? undefined : deadGlobProblem("projects", name);
}

function problemsOfNode(node: Node, ranges: Ranges): (string | undefined)[] {
  if (node.op === "call" || node.op === "rcall") {
    const [name, [subject, pattern]] = [node.args[0], childrenOf(node)];
    if (name === "matches" || name === "re2") return writtenTexts(pattern, ranges).map(deadExpressionProblem);
    if (subject === undefined || (name !== "touches" && name !== "inside")) return [];
    const list = listBehind(subject, ranges) ?? "read";
    return writtenTexts(pattern, ranges).map((text: string): string | undefined => {
      const problem = deadGlobProblem(list, text);
      return problem && `in ${name}(), ${problem}`;
    });
  }
  const compared = comparedTexts(node);
  if (compared && (isName(compared.subject, "agent") || fieldOf(compared.subject, "cited") === "agent")) {
    return compared.texts.map(agentNameProblem);
  }
  if (compared && isName(compared.subject, "project") && !ranges.has("project"))
    return compared.texts.map(projectNameProblem);
  const list = node.op === "in" ? (listOf(node.args[1], "effect") ?? listOf(node.args[1], "cited")) : undefined;
  if (node.op !== "in" || list === undefined) return [];
  return writtenTexts(node.args[0], ranges).map((text: string): string | undefined => deadGlobProblem(list, text));
}

function problemsBelow(node: Node, ranges: Ranges): (string | undefined)[] {
  const loop = loopOf(node);
  const inner = loop ? new Map([...ranges, [loop.variable, loop.over]]) : ranges;
  const below = childrenOf(node).flatMap((child: Node): (string | undefined)[] =>
    problemsBelow(child, child === loop?.over ? ranges : inner),
  );
  return [...problemsOfNode(node, ranges), ...below];
}

function conditionProblems(source: string): string[] {
  const found = problemsBelow(compileCondition(source).tree, new Map());
  const distinct = new Set(found.filter((problem: string | undefined): problem is string => problem !== undefined));
  return distinct.size > 0 ? [...distinct] : [deadSourceProblem(source) ?? []].flat();
}

function deadInRule(rule: Rule): Problem[] {
  // One that does not compile is refused for that.
  const fields = ruleProblems(rule).length > 0 ? [] : CONDITION_FIELDS;
  return [
    ...fields.flatMap((field: (typeof CONDITION_FIELDS)[number]): Problem[] => {
      const condition = rule[field] ?? [];
      if (typeof condition !== "string") return within([field], deadInMaps(condition));
      return conditionProblems(condition).map((message: string): Problem => ({ path: [field], message }));
    }),
    ...eachItem("agents", rule.agents, (pattern: string): string | undefined => deadGlobProblem("agents", pattern)),
    ...eachItem("projects", rule.projects, (one: string): string | undefined => deadGlobProblem("projects", one)),
  ];
}

function deadInScope(scope: Scope | undefined): Problem[] {
  return VERBS.flatMap((verb: Verb): Problem[] =>
    eachItem(verb, scope?.[verb], (pattern: string): string | undefined => deadGlobProblem(verb, pattern)),
  );
}

function deadInLabel({ patterns, samples, paths, except, allow }: PolicyLabel): Problem[] {
  return [
    ...eachItem("patterns", patterns, deadExpressionProblem),
    ...eachItem("paths", paths, (path: string): string | undefined => deadGlobProblem("read", path)),
    ...eachItem("samples", samples, deadExpressionProblem),
    ...eachItem("except", except, (path: string): string | undefined => deadGlobProblem("read", path)),
    ...eachItem("allow", allow, (audience: string): string | undefined => {
      const { verb, entry } = audienceReach(audience);
      return deadGlobProblem(verb, entry);
    }),
  ];
}

function deadInTool([name, map]: [string, ToolMap]): Problem[] {
  const ofArguments = Object.entries(map).flatMap(([verb, names]: [string, string[]]): Problem[] =>
    eachItem(verb, names, deadNameProblem),
  );
  // No client gives a tool a name with a choice or a range in it, so such a key was meant as a pattern.
  const ofKey = isToolPattern(name) || /[{[]/.test(name) ? deadGlobProblem("call", name) : deadNameProblem(name);
  return within(["tools", name], [...problemAt([], ofKey), ...ofArguments]);
}

/** The entries of a section that are new, or read otherwise than they did. */
function writtenOver<Entry>(
  before: Record<string, Entry> | undefined,
  after: Record<string, Entry> | undefined,
): Record<string, Entry> {
  const isWritten = ([id, entry]: [string, Entry]): boolean => {
    const old = own(before, id);
    return old === undefined || canonicalJson(old) !== canonicalJson(entry);
  };
  return Object.fromEntries(Object.entries(after ?? {}).filter(isWritten));
}

/** The patterns that can never fire, in the entries that `policy` writes over `before`. Both have the right shape. */
export function deadPolicyPatterns(policy: Policy, before: Policy): Problem[] {
  return [
    ...eachEntry("roles", writtenOver(before.roles, policy.roles), ({ scope }: { scope: Scope }): Problem[] =>
      within(["scope"], deadInScope(scope)),
    ),
    ...Object.entries(writtenOver(before.tools, policy.tools)).flatMap(deadInTool),
    ...eachEntry("labels", writtenOver(before.labels, policy.labels), deadInLabel),
    ...eachEntry("rules", writtenOver(before.rules, policy.rules), deadInRule),
  ];
}

export function deadTaskPatterns({ rules, labels, scope, reserved }: TaskAction): Problem[] {
  return [
    ...eachEntry("rules", rules, deadInRule),
    ...eachEntry("labels", labels, deadInLabel),
    ...within(["scope"], deadInScope(scope)),
    ...within(["reserved"], deadInScope(reserved)),
  ];
}
