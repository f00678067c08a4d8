import { hasHappened } from "../records/decision.ts";
import type { Context, Failure } from "./context.ts";
import { evidenceNamed, type Outcome } from "./rule-outcomes.ts";
import { standingBreaches } from "./rules.ts";

/** Is the evidence real, and is every `needs` met? */
export function checkEvidence({ step, trajectory }: Context, outcomes: Outcome[]): Failure[] {
  const failures = outcomes.length > 0 ? standingBreaches(outcomes, "unmet") : [];
  const madeUp = step.evidence?.find((id) => !evidenceNamed(trajectory, id));
  if (madeUp !== undefined) failures.push({ code: "unknown_evidence", step: madeUp });
  if (step.effect.type === "result") {
    const subject = trajectory.steps.get(step.terms?.of ?? "");
    const isOwn = subject?.agent === step.agent && hasHappened(subject);
    if (!isOwn) failures.push({ code: "never_happened", step: step.terms?.of });
  }
  return failures;
}
