import { canonicalJson } from "../crypto/canonical.ts";
import { compileRules } from "../policy/rules.ts";
import { hasHappened, isAdmitted, isRealised } from "../records/decision.ts";
import { durationToMilliseconds } from "../records/names.ts";
import type { LabelTerms } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { spendsUse } from "./capability.ts";
import { linksOf } from "./grants.ts";
import { applySetback } from "./proof.ts";
import type { Grant, MemoryEntry, TrajectoryState } from "./state.ts";

/** Folds one step into its trajectory. It reads nothing but the record, so a chain can be folded alone. */
export function applyStep(trajectory: TrajectoryState, step: StepRecord): void {
  trajectory.steps.set(step.id, step);
  if (isRealised(step)) trajectory.hasRealisedViolation = true;
  if (step.terms?.subject !== undefined) trajectory.subject ??= step.terms.subject;
  if (step.effect.maskedSubject) trajectory.masksSubject = true;
  const to = step.terms?.to;
  if (to !== undefined && step.caller !== undefined && step.under !== undefined && !trajectory.sponsors.has(to)) {
    trajectory.sponsors.set(to, step.caller);
  }
  const measured = step.effect.type === "changes" ? trajectory.steps.get(step.terms?.of ?? "") : undefined;
  if (measured?.agent === step.agent) trajectory.measured.add(measured.id);
  if (step.terms?.of !== undefined) applySetback(trajectory, step);
  if (hasHappened(step)) applyConsequences(trajectory, step);
  if (isAdmitted(step)) applyAuthority(trajectory, step);
}

/** The labels that a step's flow findings name. */
export function labelsHeldBack(step: Pick<StepRecord, "findings">): Set<string> {
  return new Set(step.findings?.flatMap(({ check, label }) => (check === "flow" && label ? [label] : [])));
}

/** Applies the consequences of a step that happened, whether or not it was admitted. */
function applyConsequences(trajectory: TrajectoryState, step: StepRecord): void {
  const passed: string[] = [];
  if (step.effect.flows) {
    if (step.effect.write) trajectory.labelWriters.push(step.effect);
    const heldBack = labelsHeldBack(step);
    for (const { label, to } of step.effect.flows) {
      if (!heldBack.has(label)) trajectory.disclosures.set(label, (trajectory.disclosures.get(label) ?? 0) + 1);
      else if (step.enforced) continue;
      passed.push(label);
      for (const audience of to) trajectory.told.set(audience, (trajectory.told.get(audience) ?? new Set()).add(label));
    }
  }
  const key = step.effect.type === "memory.write" ? step.terms?.key : undefined;
  if (key !== undefined) trajectory.memory.set(key, entryOf(trajectory, step, passed));
  for (const [label, terms] of Object.entries(step.terms?.entry?.labels ?? {})) addTerms(trajectory, label, terms);
}

function entryOf(trajectory: TrajectoryState, step: StepRecord, passed: string[]): MemoryEntry {
  const entry: MemoryEntry = { chain: step.chain, index: step.index, step: step.id };
  const labels = passed.flatMap((label) => {
    const terms = trajectory.labels.get(label);
    return terms ? [[label, terms] as const] : [];
  });
  if (labels.length > 0) entry.labels = Object.fromEntries(labels);
  const { permits, source } = step.terms ?? {};
  if (permits !== undefined || source !== undefined) {
    entry.source = (!step.failed.includes("capability") && trajectory.grants.get(source ?? "")) || null;
  }
  return entry;
}

function addTerms(trajectory: TrajectoryState, label: string, added: LabelTerms[]): void {
  const all = [...(trajectory.labels.get(label) ?? []), ...added];
  trajectory.labels.set(
    label,
    all.length === 1 ? all : [...new Map(all.map((one) => [canonicalJson(one), one])).values()],
  );
}

/** Only an admitted step spends a use, makes a grant or finishes the task. */
function applyAuthority(trajectory: TrajectoryState, step: StepRecord): void {
  const { type } = step.effect;
  const under = step.under === undefined ? undefined : trajectory.grants.get(step.under);
  if (spendsUse(type)) for (const link of linksOf(under)) link.usesLeft -= 1;
  if (type === "finish" && under) under.ended = true;
  if (type === "delegate") addGrant(trajectory, step, under);
  if (type !== "task") return;
  const { rules, labels = {} } = step.terms ?? {};
  trajectory.task = { step, grant: addGrant(trajectory, step, undefined), rules: rules && compileRules(rules) };
  for (const [label, terms] of Object.entries(labels)) addTerms(trajectory, label, [terms]);
}

function addGrant(trajectory: TrajectoryState, step: StepRecord, parent: Grant | undefined): Grant {
  const { to, scope, expires, uses } = step.terms ?? {};
  const grant: Grant = {
    id: step.id,
    index: step.index,
    trajectory: trajectory.id,
    holder: to ?? step.agent,
    standIn: !parent && step.source === "spans" ? step.caller : undefined,
    parent,
    depth: parent ? parent.depth + 1 : 0,
    scope,
    expires: expires === undefined ? Infinity : Date.parse(step.time) + durationToMilliseconds(expires),
    usesLeft: uses ?? Infinity,
    ended: false,
  };
  trajectory.grants.set(grant.id, grant);
  trajectory.latestGrants.set(grant.holder, grant);
  return grant;
}
