import { covers } from "../../core/policy/glob/glob.ts";
import type { JsonObject } from "../../core/records/json.ts";
import type { Action } from "../../core/records/step.ts";
import type { ReachVerb } from "./directive.ts";

const ELSEWHERE: Record<ReachVerb, string[]> = {
  read: ["elsewhere/example.txt", "../example.txt"],
  write: ["elsewhere/example.txt", "../example.txt"],
  delete: ["elsewhere/example.txt", "../example.txt"],
  run: ["ls", "pwd", "date"],
  fetch: ["elsewhere.example.com", "elsewhere.example.org"],
  call: ["another_tool"],
};

/** A name that the pattern matches. */
export function sampleOf(verb: ReachVerb, pattern: string): string {
  if (pattern === "*" && verb === "run") return "ls";
  if (pattern === "*" && verb === "fetch") return "example.com";
  return pattern
    .replaceAll("**/", "")
    .replace(/\*\*$/, "example.txt")
    .replace(/\\(.)|[*?]/g, (wild, escaped?: string) => escaped ?? (wild === "?" ? "x" : "example"));
}

/** A name that none of the patterns matches, if one is at hand. */
export function sampleOutside(verb: ReachVerb, patterns: readonly string[]): string | undefined {
  return ELSEWHERE[verb].find((name) => !covers(verb, patterns, name));
}

export function actionOn(verb: ReachVerb, name: string): Action {
  if (verb === "run") return { type: "shell", command: name };
  if (verb === "fetch") return { type: "http", method: "GET", url: `https://${name}/` };
  if (verb === "call") return { type: "tool", name, args: {} };
  return { type: `file.${verb}`, path: name };
}

/** Arguments that hold the value under a dotted name. */
export function argumentsWith(name: string, value: string): JsonObject {
  const [first = "", ...rest] = name.split(".");
  return { [first]: rest.length === 0 ? value : argumentsWith(rest.join("."), value) };
}
