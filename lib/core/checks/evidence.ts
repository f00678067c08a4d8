import { hasHappened } from "../records/decision.ts";
import type { Context, Failure } from "./context.ts";
import { evidenceNamed, type Outcome } from "./rule-outcomes.ts";
import { standingBreaches } from "./rules.ts";

/** Is the evidence real, and is every `needs` met? Was a confined command measured before its result? */
export function checkEvidence({ step, trajectory, inForce }: Context, outcomes: Outcome[]): Failure[] {
  const failures = outcomes.length > 0 ? standingBreaches(outcomes, "unmet") : [];
  const madeUp = step.evidence?.find((id) => !evidenceNamed(trajectory, id));
  if (madeUp !== undefined) failures.push({ code: "unknown_evidence", step: madeUp });
  const { type } = step.effect;
  if (type !== "result" && type !== "changes") return failures;
  const subject = trajectory.steps.get(step.terms?.of ?? "");
  if (subject?.agent !== step.agent || !hasHappened(subject)) {
    failures.push({ code: "never_happened", step: step.terms?.of });
  } else if (type === "changes") {
    if (!subject.effect.confined) failures.push({ code: "not_confined", step: subject.id });
  } else if (subject.effect.confined && inForce.semantics.confinement) {
    if (!trajectory.measured.has(subject.id)) failures.push({ code: "unmeasured", step: subject.id });
  }
  return failures;
}
