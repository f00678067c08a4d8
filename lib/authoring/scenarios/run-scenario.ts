import { type Decision, isAdmitted } from "../../core/records/decision.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Step } from "../../core/records/step.ts";
import { MemoryGate } from "../../gate/memory-gate.ts";
import { at, type Expectation, type Scenario } from "./parse-scenario.ts";

export interface StepOutcome {
  place: string;
  step: Step;
  decision: Decision;
  hasExpectation: boolean;
  /** How the decision differs from the step's `expect`. */
  differences: string[];
}

export interface ScenarioRun {
  outcomes: StepOutcome[];
  /** Each trajectory's steps, in order. */
  trajectories: Map<string, StepRecord[]>;
}

/** Runs a scenario through the kernel. `policy` is the scenario's own, read from its path if it has one. */
export function runScenario({ mode, entries }: Scenario, policy: Policy): ScenarioRun {
  const gate = new MemoryGate(policy);
  const states = new Map<string, string>();
  const outcomes: StepOutcome[] = [];
  const run = (step: Step): Decision => {
    const state = step.state ?? states.get(`${step.trajectory} ${step.agent}`);
    const decision = gate.submit({ ...step, state }, { source: mode === "observe" ? "events" : "gate" });
    const handedTo = step.action.type === "delegate" && isAdmitted(decision) ? [step.action.to] : [];
    for (const agent of [step.agent, ...handedTo]) states.set(`${step.trajectory} ${agent}`, decision.state);
    return decision;
  };
  for (const entry of entries) {
    at(entry.place, () => {
      if ("amend" in entry) return gate.enact({ kind: "amendment", patch: entry.amend });
      if ("revoke" in entry) return gate.enact({ kind: "revocation", target: entry.revoke });
      if ("wait" in entry) return gate.wait(durationToMilliseconds(entry.wait));
      const { place, step, expect } = entry;
      const decision = run(step);
      const differences = expect ? differencesFrom(expect, step, decision) : [];
      outcomes.push({ place, step, decision, hasExpectation: expect !== undefined, differences });
    });
  }
  const ids = new Set(outcomes.map(({ step }) => step.trajectory));
  return {
    outcomes,
    trajectories: new Map([...ids].map((id) => [id, [...gate.stateOf(id).trajectory.steps.values()]])),
  };
}

function differencesFrom(expect: Expectation, { action }: Step, decision: Decision): string[] {
  const differences: string[] = [];
  const verdicts = expect.verdict === undefined ? undefined : [expect.verdict].flat();
  if (verdicts && !verdicts.includes(decision.verdict)) {
    differences.push(`verdict: expected ${verdicts.join(" or ")}, got ${decision.verdict}`);
  }
  for (const list of ["failed", "rules", "drift"] as const) {
    const got: string[] = decision[list];
    const missing = (expect[list] ?? []).filter((name) => !got.includes(name));
    if (missing.length > 0)
      differences.push(`${list}: expected ${missing.join(", ")}, got ${got.join(", ") || "none"}`);
  }
  if (expect.basis !== undefined && expect.basis !== decision.basis) {
    differences.push(`basis: expected ${expect.basis}, got ${decision.basis ?? "none"}`);
  }
  const passedOn = isAdmitted(decision) ? (decision.content ?? ("content" in action ? action.content : "") ?? "") : "";
  // By position, since these strings are often the very values that must stay out of a CI log.
  expect.keeps?.forEach((text, place) => {
    if (!passedOn.includes(text)) differences.push(`keeps: string ${place + 1} is missing from what was passed on`);
  });
  expect.lacks?.forEach((text, place) => {
    // A marker names its label, and a label may be named after the very word that it hides.
    const searched = text.includes("[redacted") ? passedOn : passedOn.replace(/\[redacted:[^\]\s]+\]/g, "\0");
    if (searched.includes(text)) differences.push(`lacks: string ${place + 1} is still in what was passed on`);
  });
  return differences;
}
