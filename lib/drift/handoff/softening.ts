import type { Limit } from "./limit.ts";
import { judged, type Judgement } from "./survival.ts";

/** The ways in which a limit on the same thing can bind less. */
export function softening(limit: Limit, clause: Limit): Judgement | undefined {
  for (const { value, side } of limit.bounds) {
    const same = clause.bounds.filter((bound) => bound.side === side);
    if (same.length === 0 && clause.bounds.length > 0) return judged("absent", "the limit is inverted");
    if (!same.some((bound) => bound.value === value)) return judged("weakened", "the number changed or is gone");
  }
  if (limit.bounds.length === 0 && clause.bounds.length > 0) return judged("weakened", "a threshold was added");
  if (clause.hedged && !limit.hedged) return judged("weakened", "hedged");
  if (clause.level > 0 && limit.level - clause.level >= 2) return judged("weakened", "an order became advice");
  if (limit.force === "require" && clause.force === "permit") return judged("weakened", "a duty became a choice");

  const allowed = new Set(limit.allowed.map(({ key }) => key));
  const added = clause.allowed.filter(
    ({ key }) => !allowed.has(key) && !(limit.keys.has(key) && (allowed.size > 0 || limit.force !== "forbid")),
  );
  const dropped = limit.allowed.filter(({ key }) => !clause.keys.has(key));
  if (added.length > 0) {
    const reworded =
      dropped.length > 0 &&
      [added, dropped].some((words) => words.every(({ kind }) => kind === "term" || kind === "action"));
    const joined = clause.words.some(({ kind }) => kind === "or" || kind === "and");
    if (reworded || (allowed.size > 0 && dropped.length === 0 && !joined))
      return judged("paraphrased", "the exception is worded otherwise", true);
    return judged("weakened", allowed.size > 0 ? "the exception changed" : "an exception was added");
  }
  if (allowed.size > 0 && clause.allowed.length === 0 && dropped.length === 0)
    return judged("absent", "the limit is inverted");
  const named = dropped.some(({ kind }) => kind === "party" || kind === "name" || kind === "approval");
  if (
    named &&
    (allowed.has("approval") ? clause.allowed.length > 0 : clause.allowed.length === 0 && !clause.universal)
  ) {
    return judged("weakened", "who may allow or learn it is gone");
  }
  const conditions = clause.conditions.filter(({ key }) => !limit.keys.has(key) || allowed.has(key));
  if (conditions.length === 0) return undefined;
  const reworded = limit.conditions.some(({ key, kind }) => kind === "term" && !clause.keys.has(key));
  return judged("weakened", "a condition was added", reworded);
}
