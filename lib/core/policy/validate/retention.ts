import { durationToMilliseconds } from "../../records/names.ts";
import type { Policy } from "../../records/policy.ts";
import type { Semantics } from "../../records/semantics.ts";
import { type Problem, problemAt } from "./problem.ts";

export function retentionProblems({ retention }: Policy, semantics: Semantics): Problem[] {
  if (!retention) return [];
  if (!semantics.retention) return problemAt(["retention"], "needs semantics 2");
  const { min = "0s", max } = retention;
  if (max === undefined) return [];
  const [least, most] = [durationToMilliseconds(min), durationToMilliseconds(max)];
  if (most === 0)
    return problemAt(["retention", "max"], "must be more than 0, or every task would be erased as it opens");
  return problemAt(["retention", "min"], least > most && `must not be longer than max, which is ${max}`);
}
