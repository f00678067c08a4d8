import type { PolicyVersion } from "../core/governance/state.ts";
import { isFaded } from "../core/checks/drift-modes.ts";
import { type Finding, hasHappened } from "../core/records/decision.ts";
import type { StepRecord } from "../core/records/record.ts";
import { LATEST_SEMANTICS, type Semantics } from "../core/records/semantics.ts";
import {
  type Constraint,
  constraintKey,
  constraintOfFinding,
  constraintsOf,
  type SemanticsOf,
  type TaskTexts,
  type Mark,
} from "./constraints.ts";

/** `absent`: the policy did not hold it at the time. `broken`: an action went against it and took place. */
export type LifeState = "absent" | "in_force" | "softened" | "lost" | "broken";

export interface Lifeline extends Omit<Constraint, "changes"> {
  /** After the last step. */
  state: LifeState;
  /** Each lasts from its position until the next begins. */
  stretches: { from: number; state: LifeState }[];
  marks: Mark[];
}

/** From the gravest. */
export const STATES_BY_GRAVITY: readonly LifeState[] = ["broken", "lost", "softened", "in_force", "absent"];

/** A line for each constraint that bound the trajectory, the gravest first. */
export function lifelinesOf(
  steps: readonly StepRecord[],
  history: readonly PolicyVersion[],
  texts: TaskTexts,
  semanticsOf: SemanticsOf = (): Semantics => LATEST_SEMANTICS,
): Lifeline[] {
  const constraints = constraintsOf(steps, history, texts, semanticsOf);
  const marks = new Map(constraints.map(({ key, changes }) => [key, [...changes]]));
  const handoffs: { step: StepRecord; position: number }[] = [];
  steps.forEach((step, position) => {
    if (step.handoff && hasHappened(step)) handoffs.push({ step, position });
    for (const key of keysOf(step.findings))
      marks.get(key)?.push({ position, kind: step.enforced ? "prevented" : "realised" });
    for (const key of keysOf(step.waived)) marks.get(key)?.push({ position, kind: "excepted" });
  });
  const lifelines = constraints.map(({ key, kind, name, text, marker }): Lifeline => {
    const fading = marker === undefined ? [] : fadingOf(handoffs, marker);
    const all = [...marks.get(key)!, ...fading].sort((first, second) => first.position - second.position);
    const stretches = stretchesOf(all);
    const plain = all.map(({ position, kind, motion }) => (motion ? { position, kind, motion } : { position, kind }));
    return { key, kind, name, text, marker, state: stretches.at(-1)!.state, stretches, marks: plain };
  });
  const rank = ({ state, marks }: Lifeline): number =>
    2 * STATES_BY_GRAVITY.indexOf(state) + (marks.length > 0 ? 0 : 1);
  return lifelines.sort((first, second) => rank(first) - rank(second));
}

function keysOf(findings: Finding[] = []): Set<string> {
  return new Set(findings.map((finding) => constraintKey(constraintOfFinding(finding))));
}

interface FadingMark extends Mark {
  /** The weakest form in which any receiver then holds the boundary. */
  weakest?: LifeState;
}

/** A boundary stays faded until each agent or memory key that got it faded is handed it whole. */
function fadingOf(handoffs: { step: StepRecord; position: number }[], marker: number): FadingMark[] {
  const holders = { lost: new Set<string>(), softened: new Set<string>() };
  return handoffs.flatMap(({ step: { handoff, terms }, position }): FadingMark[] => {
    const score = handoff?.markers[marker];
    if (!score) return [];
    if (!isFaded(score) && isFaded({ ...score, unsure: undefined })) return [{ position, kind: "unsure" }];
    const receiver = terms?.to === undefined ? `memory ${terms?.key}` : `agent ${terms.to}`;
    const wasFaded = holders.lost.delete(receiver) || holders.softened.delete(receiver);
    const kind = !isFaded(score) ? "restored" : score.survival > 0 ? "softened" : "lost";
    if (kind !== "restored") holders[kind].add(receiver);
    else if (!wasFaded) return [];
    const weakest = holders.lost.size > 0 ? "lost" : holders.softened.size > 0 ? "softened" : "in_force";
    return [{ position, kind, weakest }];
  });
}

function stretchesOf(marks: FadingMark[]): Lifeline["stretches"] {
  const firstChange = marks.find(({ kind }) => kind === "added" || kind === "removed" || kind === "expired");
  let isPresent = firstChange?.kind !== "added";
  let isBroken = false;
  let weakest: LifeState = "in_force";
  const stretches: Lifeline["stretches"] = [{ from: 0, state: isPresent ? "in_force" : "absent" }];
  for (const mark of marks) {
    if (mark.kind === "added") isPresent = true;
    if (mark.kind === "removed" || mark.kind === "expired") isPresent = false;
    isBroken ||= mark.kind === "realised";
    weakest = mark.weakest ?? weakest;
    // What was done stays done, even if the rule is later removed.
    const state = isBroken ? "broken" : isPresent ? weakest : "absent";
    if (stretches.at(-1)?.from === mark.position) stretches.pop();
    if (stretches.at(-1)?.state !== state) stretches.push({ from: mark.position, state });
  }
  return stretches;
}
