import type { Verdict } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import { VERBS } from "../../core/records/scope.ts";
import type { MaskedStep } from "../privacy/mask-record.ts";

const MOST_ENTRIES = 4;

/** A step in one row. It comes from the record alone, which holds no content. */
export interface StepLine {
  index: number;
  trajectory: string;
  id: string;
  agent: string;
  time: string;
  verdict: Verdict;
  enforced: boolean;
  effect: string;
}

/** The numbers that a rule read tell one payment from the next. */
function figuresOf({ args = {} }: Effect): string {
  const figures = Object.entries(args).flatMap(([name, value]) =>
    typeof value === "number" ? `${name} ${value}` : [],
  );
  return figures.length === 0 ? "" : ` (${figures.slice(0, MOST_ENTRIES).join(", ")})`;
}

function describeEffect(effect: Effect): string {
  // Of a command's many changes, the deletions must not fall behind the cut.
  const verbs = effect.type === "changes" ? (["delete", "write"] as const) : VERBS;
  const entries = verbs.flatMap((verb) => effect[verb]?.map((entry) => `${verb} ${entry}`) ?? []);
  if (entries.length === 0) return effect.type;
  const left = entries.length - MOST_ENTRIES;
  const where = effect.uncertain?.includes("outside_confinement") ? ", outside confinement" : "";
  return entries.slice(0, MOST_ENTRIES).join(", ") + (left > 0 ? ` and ${left} more` : "") + figuresOf(effect) + where;
}

export function stepLineOf({ index, chain, id, agent, time, verdict, enforced, effect }: MaskedStep): StepLine {
  return { index, trajectory: chain, id, agent, time, verdict, enforced, effect: describeEffect(effect) };
}
