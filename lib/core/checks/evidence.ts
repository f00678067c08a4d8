import { hasHappened } from "../records/decision.ts";
import type { Context, Failure } from "./context.ts";
import { evidenceNamed, type Outcome, outcomesOf } from "./rule-outcomes.ts";
import { standingBreaches } from "./rules.ts";

/** Marks the rules that lack only proof, so that the agent can be told how to give it. */
function unmetNeeds(context: Context, outcomes: Outcome[]): Failure[] {
  const { step, inForce } = context;
  const unmet = standingBreaches(outcomes, "unmet");
  if (unmet.length === 0 || !step.evidence || !inForce.semantics.provenEvidence) return unmet;
  const semantics = { ...inForce.semantics, provenEvidence: false };
  const trusting = outcomesOf({ ...context, inForce: { ...inForce, semantics } });
  const isUnmetAnyway = ({ rule, ofTask }: Failure): boolean =>
    trusting.some((one) => one.id === rule && one.ofTask === ofTask);
  return unmet.map((failure) => (isUnmetAnyway(failure) ? failure : { ...failure, unproven: true }));
}

/** Is the evidence real, and is every `needs` met? Was a confined command measured before its result? */
export function checkEvidence(context: Context, outcomes: Outcome[]): Failure[] {
  const { step, trajectory, inForce } = context;
  const failures = outcomes.length > 0 ? unmetNeeds(context, outcomes) : [];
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
