import { triggerOf, type PolicyLabel, type Rule } from "../../records/policy.ts";
import type { Semantics } from "../../records/semantics.ts";
import { VERBS, type Scope, type Verb } from "../../records/scope.ts";
import { DIALECTS } from "../glob/syntax.ts";
import { globProblem, labelPatternProblem } from "../patterns.ts";
import { problemAt, within, type Problem } from "./problem.ts";
import { namesProject, ruleProblems } from "../rule.ts";
import { audienceReach } from "../scope.ts";

/** Checks each entry of a table, placing its problems under the section and the entry's name. */
export function eachEntry<Entry>(
  section: string,
  table: Readonly<Record<string, Entry>> | undefined,
  check: (entry: Entry) => Problem[],
): Problem[] {
  return Object.entries(table ?? {}).flatMap(([id, entry]: [string, Entry]): Problem[] =>
    within([section, id], check(entry)),
  );
}

export function eachItem(
  field: string,
  items: string[] | undefined,
  check: (item: string) => string | undefined,
): Problem[] {
  return (items ?? []).flatMap((item: string, at: number): Problem[] => problemAt([field, at], check(item)));
}

export function scopeProblems(scope: Scope | undefined): Problem[] {
  return VERBS.flatMap((verb: Verb): Problem[] =>
    eachItem(verb, scope?.[verb], (pattern: string): string | undefined => globProblem(DIALECTS[verb], pattern)),
  );
}

function audienceProblem(audience: string): string | undefined {
  const { verb, entry } = audienceReach(audience);
  return globProblem(DIALECTS[verb], entry);
}

export function labelProblems({ patterns, samples, paths, except, allow }: PolicyLabel): Problem[] {
  return [
    ...eachItem("patterns", patterns, labelPatternProblem),
    ...eachItem("paths", paths, (path: string): string | undefined => globProblem("path", path)),
    ...eachItem("samples", samples, labelPatternProblem),
    ...eachItem("except", except, (path: string): string | undefined => globProblem("path", path)),
    ...eachItem("allow", allow, audienceProblem),
  ];
}

export function writtenRuleProblems(rule: Rule, { ruleMaps, projects }: Semantics): Problem[] {
  if (!ruleMaps && typeof triggerOf(rule) === "object")
    return problemAt([], "a map needs semantics 2; write it in CEL");
  const bindsNobody = rule.agents?.length === 0 && "is empty, so the rule would apply to nobody; leave it out for all";
  const bindsNowhere = rule.projects?.length === 0 && "is empty, so the rule would apply nowhere; leave it out for all";
  const problems = [
    ...ruleProblems(rule),
    ...problemAt(["agents"], bindsNobody),
    ...problemAt(["projects"], bindsNowhere),
  ];
  if (problems.length > 0 || projects) return problems;
  return problemAt([], namesProject(rule) && "naming the project needs semantics 2");
}
