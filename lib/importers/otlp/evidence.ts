import type { ObservedStep } from "../../core/records/step.ts";
import type { KnownStep } from "./grants.ts";

const MOST_CITED = 100;

/** Each step cites the latest results under its own grant. Another grant's may have been refused, and be no evidence. */
export function citeResults(steps: ObservedStep[], known: ReadonlyMap<string, KnownStep>): ObservedStep[] {
  const results = new Map<string | undefined, string[]>();
  const note = (grant: string | undefined, id: string): void => {
    results.set(grant, [...(results.get(grant) ?? []), id].slice(-MOST_CITED));
  };
  for (const [id, { grant, isEvidence }] of known) if (isEvidence) note(grant, id);
  return steps.map((step) => {
    const evidence = results.get(step.grant);
    if (step.action.type !== "result") return evidence ? { ...step, evidence } : step;
    note(step.grant, step.id);
    return step;
  });
}
