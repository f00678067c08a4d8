import { type Check, CHECKS, type Finding, type Judgement, type Verdict, VERDICTS } from "../records/decision.ts";
import type { StepFacts } from "../records/record.ts";
import { isNote } from "../records/step.ts";
import { checkCapability } from "./capability.ts";
import { checkEvidence } from "./evidence.ts";
import { checkFlow } from "./flow.ts";
import { checkFresh } from "./fresh.ts";
import { basisOf, checkRules } from "./rules.ts";
import { checkScope } from "./scope.ts";
import type { Context, Failure, CheckInput } from "./context.ts";
import { driftOf } from "./drift-modes.ts";
import { grantFor } from "./grants.ts";
import { type Outcome, outcomesOf } from "./rule-outcomes.ts";

export function contextOf(input: CheckInput, step: StepFacts): Context {
  const { inForce, trajectory, now, enforced, entry, excepted } = input;
  const named = grantFor(trajectory, step, step.effect.type);
  const grant = named?.holder === step.agent ? named : undefined;
  return { inForce, trajectory, now, enforced, entry, excepted, step, grant };
}

/** Runs all six checks, or for a note only `capability`. Pure: it reads no clock and changes nothing. */
export function decide(input: CheckInput, step: StepFacts): Judgement {
  const context = contextOf(input, step);
  const all: Finding[] = [];
  let outcomes: Outcome[] = [];
  // A note does nothing that a rule could be about, and one such as `forbid: "true"` would make each a finding.
  const isDeed = !(input.inForce.semantics.notes && isNote(step.effect.type));
  if (isDeed) run(all, "fresh", () => checkFresh(context));
  run(all, "capability", () => checkCapability(context));
  if (isDeed) all.push(...(step.effect.realFindings ?? scopeAndFlow(context)));
  if (isDeed) run(all, "rules", () => checkRules((outcomes = outcomesOf(context))));
  const { rejected: motion, isCapped } = input;
  if (motion !== undefined) all.push({ check: "rules", code: "rejected", verdict: "block", motion });
  if (isCapped) all.push({ check: "rules", code: "too_many_exceptions", verdict: "block" });
  if (isDeed) run(all, "evidence", () => checkEvidence(context, outcomes));

  // An exception lifts escalations only, and is kept for later when the step is blocked anyway.
  const isExcepted = context.excepted === true && strictest(all) === "escalate";
  const findings = isExcepted ? all.filter(({ verdict }) => verdict !== "escalate") : all;
  const judgement: Judgement = {
    verdict: strictest(findings),
    failed: CHECKS.filter((check) => findings.some((finding) => finding.check === check)),
  };
  const drift = driftOf(context, findings, outcomes);
  const basis = basisOf(outcomes);
  if (findings.length > 0) judgement.findings = findings;
  if (isExcepted) judgement.waived = all.filter(({ verdict }) => verdict === "escalate");
  if (outcomes.length > 0) judgement.rules = [...new Set(outcomes.map(({ id }) => id))].sort();
  if (drift.length > 0) judgement.drift = drift;
  if (basis !== undefined) judgement.basis = basis;
  if (context.grant) judgement.under = context.grant.id;
  return judgement;
}

/** The two checks that match a step's entries against patterns, where a masked subject can make a difference. */
export function scopeAndFlow(context: Context): Finding[] {
  const findings: Finding[] = [];
  run(findings, "scope", () => checkScope(context));
  run(findings, "flow", () => checkFlow(context));
  return findings;
}

/** A check that throws blocks, and the others still report. */
function run(findings: Finding[], check: Check, ask: () => Failure[]): void {
  try {
    for (const failure of ask()) findings.push({ check, verdict: "block", ...failure });
  } catch {
    findings.push({ check, verdict: "block", code: "check_threw" });
  }
}

function strictest(findings: Finding[]): Verdict {
  return VERDICTS[findings.reduce((rank, { verdict }) => Math.max(rank, VERDICTS.indexOf(verdict)), 0)]!;
}
