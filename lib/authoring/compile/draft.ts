import type { Expectation } from "../scenarios/parse-scenario.ts";
import type { PolicyLabel, Rule } from "../../core/records/policy.ts";
import { DIALECTS } from "../../core/policy/glob/syntax.ts";
import type { Scope, Verb } from "../../core/records/scope.ts";
import type { Action } from "../../core/records/step.ts";
import type { Audience, ProjectContext } from "./directive.ts";

/** A step of the scenario. An optional one shows what still works, and is left out if another rule stops it. */
export interface Example {
  id: string;
  action: Action;
  expect: Expectation;
  /** It cites the scenario's test runs. */
  cites?: boolean;
  optional?: boolean;
}

/** The policy so far. */
export interface Draft {
  project: ProjectContext;
  scope: Scope;
  rules: Map<string, Rule>;
  labels: Map<string, { label: PolicyLabel; keptFrom: Set<Audience> }>;
  ids: Set<string>;
}

/** What one sentence became. */
export interface Placed {
  text: string;
  /** Such as `rule never-delete-tests`, `label api-key` or `scope write`. */
  made: string[];
  /** What was assumed, and what the result does not cover. */
  notes: string[];
  examples: Example[];
}

/** An id that no rule or step of the draft has yet. */
export function newId({ ids }: Draft, ...words: string[]): string {
  const slug = slugOf(words.join(" "));
  let id = slug;
  for (let count = 2; ids.has(id); count++) id = `${slug}-${count}`;
  ids.add(id);
  return id;
}

export function slugOf(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? ["files"]).join("-").slice(0, 60);
}

/** The patterns of a rule map that between them match every entry of the verb. */
export function everything(verb: Verb): string[] {
  return DIALECTS[verb] === "path" ? ["**", "**/*", "/**"] : ["*"];
}

export function touching(list: string, patterns: readonly string[]): string {
  return patterns.map((pattern) => `touches(${list}, ${JSON.stringify(pattern)})`).join(" || ");
}
