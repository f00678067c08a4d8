import { RE2JS } from "re2js";
import { messageOf } from "../records/errors.ts";
import { refuse } from "./cel/syntax.ts";
import type { Dialect } from "./glob/syntax.ts";

const LONGEST_EXPRESSION = 4096;
const LARGEST_PROGRAM = 10_000;
/** Between them these hold every kind of place where an anchor can match. */
const EMPTY_MATCH_PROBES = ["", "a", "aa a\n\n a ", " "];

export function compileRe2(source: string): RE2JS {
  if (source.length > LONGEST_EXPRESSION)
    refuse(`the regular expression is longer than ${LONGEST_EXPRESSION} characters`);
  let expression: RE2JS;
  try {
    expression = RE2JS.compile(source);
  } catch (error) {
    // The library goes on to quote the pattern, which in a task may spell a secret.
    const cause = messageOf(error).replace("error parsing regexp: ", "").split(": ", 1)[0];
    refuse(`the regular expression is not valid RE2 (${cause}); RE2 has no look-around or back-references`);
  }
  if (expression.programSize() > LARGEST_PROGRAM) refuse("the regular expression repeats too much to match quickly");
  return expression;
}

function matchesNothingIn(expression: RE2JS, probe: string): boolean {
  const matcher = expression.matcher(probe);
  while (matcher.find()) if (matcher.start() === matcher.end()) return true;
  return false;
}

export function labelPatternProblem(source: string): string | undefined {
  try {
    const expression = compileRe2(source);
    if (!EMPTY_MATCH_PROBES.some((probe: string): boolean => matchesNothingIn(expression, probe))) return undefined;
    return "the regular expression matches the empty string, so it would label every text";
  } catch (error) {
    return messageOf(error);
  }
}

/** Why a glob cannot mean what its author meant. Such a pattern would quietly never match. */
export function globProblem(dialect: Dialect, pattern: string): string | undefined {
  if (pattern.trim() === "") return "a pattern cannot be empty";
  if (dialect === "host" && /[/\s]/.test(pattern)) return "a host pattern is a name such as *.example.com, not a URL";
  if (dialect === "host" && /^[^:[]*:\d+$/.test(pattern)) return "a host pattern has no port";
  if (dialect === "host" && /[^\0-\x7f]/.test(pattern)) return "write a host that is not ASCII in its xn-- form";
  if (dialect === "path" && pattern.endsWith("/"))
    return "a path pattern cannot end in /; a folder and all in it is dir/**";
  const segments = dialect === "path" ? pattern.split("/") : [];
  const crossing = segments.findIndex((segment: string): boolean => segment.includes("**"));
  return crossing >= 0 && segments.includes("..", crossing) ? "a path pattern cannot have .. after **" : undefined;
}
