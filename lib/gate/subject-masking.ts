// Keeps a trajectory's subject out of its records: masked where it can be, and refused in a name.
import { listedAgent, type Roster } from "../core/checks/listed.ts";
import { canonicalJson } from "../core/crypto/canonical.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { defined } from "../core/records/json.ts";
import type { StepFacts, StepTerms } from "../core/records/record.ts";
import { mapsOf, partsOf } from "../core/records/rule-map.ts";
import type { Step } from "../core/records/step.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { CEL_LITERAL, changeEffect, changePatterns, maskTerms, SubjectMask } from "../extract/subject-mask.ts";
import { canonicalSubject, holdsSubject } from "../extract/subject.ts";
import type { TrajectoryContent } from "./content.ts";

export function maskFor(
  content: TrajectoryContent,
  { step: { action }, pseudonym }: { step: Step; pseudonym?: string },
): SubjectMask | undefined {
  return action.type === "task" && pseudonym !== undefined && !content.task
    ? new SubjectMask(action, pseudonym)
    : content.subject;
}

/** A long run's steps are counted up to such a number. */
const COUNTER = /^\d{1,5}$/;

export function assertNoSubjectInNames(
  { step, caller }: { step: Step; caller?: string },
  { roster, trajectory, mask }: { roster: Roster; trajectory: Trajectory; mask: SubjectMask },
): void {
  const { subject = "" } = mask.task;
  const check = (field: string, name: string | undefined): void => {
    if (name === undefined || !holdsSubject(name, subject, mask.find)) return;
    const advice = "Use a random or a counted name, and give the reference only as the task's subject.";
    throw new HoldfastError("invalid", `${field} holds the subject, and would stay on the ledger for ever. ${advice}`);
  };
  // A name that the ledger already has gives nothing more away.
  const checkStep = (field: string, id: string | undefined): void => {
    if (id !== undefined && !trajectory.steps.has(id) && !COUNTER.test(canonicalSubject(subject))) check(field, id);
  };
  const checkAgent = (field: string, agent: string): void => {
    if (!listedAgent(roster, agent) && !trajectory.latestGrants.has(agent)) check(field, agent);
  };

  const { action } = step;
  if (action.type === "task") {
    // That of a trace ends in the name of the agent that sent it, which may well be its user's too.
    const sender = `@${caller}`;
    check(
      "The trajectory's id",
      step.trajectory.endsWith(sender) ? step.trajectory.slice(0, -sender.length) : step.trajectory,
    );
    check("action.group", action.group);
    for (const name of Object.keys(action.labels ?? {})) check("A label's name", name);
    for (const [id, { agents = [], forbid, when, needs }] of Object.entries(action.rules ?? {})) {
      // Only a rule's values can be masked, and not the names of the arguments that it reads.
      const names = [forbid, when, needs].flatMap((logic) =>
        typeof logic === "string"
          ? logic.replace(CEL_LITERAL, "")
          : mapsOf(logic).flatMap((map) => partsOf(map).flatMap(({ arg }) => arg ?? [])),
      );
      for (const name of [id, ...agents, ...names]) check("A name in action.rules", name);
    }
  }
  checkStep("The step's id", step.id);
  checkAgent("The agent's id", step.agent);
  checkStep("grant", step.grant);
  for (const id of step.evidence ?? []) checkStep("evidence", id);
  if (!trajectory.exceptions.has(step.exception ?? "")) checkStep("exception", step.exception);
  if (action.type === "delegate") checkAgent("action.to", action.to);
  if ("of" in action) checkStep("action.of", action.of);
  if (action.type === "memory.write") checkStep("action.source", action.source);
}

/** Later steps are judged by these patterns, so each must come back as it was written. */
function assertRestorable(terms: StepTerms, { mask, unmask }: SubjectMask): void {
  changePatterns({ ...terms, permits: undefined }, (pattern) => {
    if (unmask(mask(pattern)) === pattern) return pattern;
    throw new HoldfastError("invalid", "A scope spells the subject in a new way. Spell it as the task does.");
  });
}

/** The facts as they are recorded, or the same object if no subject is in them. */
export function maskFacts(facts: StepFacts, mask: SubjectMask | undefined, memoryKey: string | undefined): StepFacts {
  const effect = mask ? changeEffect(facts.effect, mask.mask) : facts.effect;
  const masked = mask && facts.terms ? maskTerms(facts.terms, mask) : facts.terms;
  const terms = memoryKey === undefined ? masked : { ...masked, key: memoryKey };
  if (mask && facts.terms) assertRestorable(facts.terms, mask);
  if (canonicalJson([effect, terms ?? null]) === canonicalJson([facts.effect, facts.terms ?? null])) return facts;
  return defined({ ...facts, effect: { ...effect, maskedSubject: true as const }, terms });
}
