import type { Grant, Task } from "../core/checks/state.ts";
import { compileRules, type RuleSet } from "../core/policy/rules.ts";
import type { StepRecord } from "../core/records/record.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { changeAudience, changeEffect, changePatterns, type SubjectMask } from "../extract/subject-mask.ts";
import type { TrajectoryContent } from "./content.ts";
import { termsOf } from "./terms.ts";

/** Reads another map, and changes each value as it is read. */
class MapView<Value> extends Map<string, Value> {
  readonly #of: Map<string, Value>;
  readonly #change: (value: Value) => Value;
  readonly #keyFor: (key: string) => string;

  constructor(of: Map<string, Value>, change: (value: Value) => Value, keyFor = (key: string): string => key) {
    super();
    [this.#of, this.#change, this.#keyFor] = [of, change, keyFor];
  }

  override has(key: string): boolean {
    return this.#of.has(this.#keyFor(key));
  }

  override get(key: string): Value | undefined {
    const value = this.#of.get(this.#keyFor(key));
    return value && this.#change(value);
  }

  override *values(): MapIterator<Value> {
    for (const value of this.#of.values()) yield this.#change(value);
    return undefined;
  }
}

const compiled = new WeakMap<SubjectMask, RuleSet>();

function realTask({ step, grant, rules }: Task, mask: SubjectMask, realGrant: (grant: Grant) => Grant): Task {
  const { terms: recorded = {} } = step;
  // The subject came with an earlier task, which was refused.
  if (recorded.subject === undefined) {
    return { step: { ...step, terms: changePatterns(recorded, mask.unmask) }, grant: realGrant(grant), rules };
  }
  const terms = termsOf(mask.task, recorded.subject)!;
  if (terms.rules && !compiled.has(mask)) compiled.set(mask, compileRules(terms.rules));
  return { step: { ...step, terms }, grant: realGrant(grant), rules: compiled.get(mask) };
}

/** The trajectory as it would be if its subject had not been masked. It is for reading, and for one step only. */
export function unmaskedTrajectory(trajectory: Trajectory, subject: SubjectMask): Trajectory {
  if (!trajectory.masksSubject) return trajectory;
  const { mask, unmask } = subject;
  const { task, steps, grants, latestGrants, labels, told, labelWriters } = trajectory;
  const realGrant = (grant: Grant): Grant => ({
    ...grant,
    scope: changePatterns({ scope: grant.scope }, unmask).scope,
    parent: grant.parent && realGrant(grant.parent),
  });
  const realStep = (step: StepRecord): StepRecord =>
    step.effect.maskedSubject ? { ...step, effect: changeEffect(step.effect, unmask) } : step;
  const realLabels = [...labels].map(([name, all]) => {
    return [name, all.map((terms) => changePatterns({ labels: { terms } }, unmask).labels!.terms!)] as const;
  });
  return {
    ...trajectory,
    task: task && realTask(task, subject, realGrant),
    steps: new MapView(steps, realStep),
    grants: new MapView(grants, realGrant),
    latestGrants: new MapView(latestGrants, realGrant),
    labels: new Map(realLabels),
    told: new MapView(
      told,
      (known) => known,
      (audience) => changeAudience(audience, mask),
    ),
    labelWriters: labelWriters.map((effect) => (effect.maskedSubject ? changeEffect(effect, unmask) : effect)),
  };
}

/** For all that reads an action against its trajectory, or answers the agent. Records are made from the masked state. */
export function withSubject<State extends { trajectory: Trajectory; content: TrajectoryContent }>(state: State): State {
  const { trajectory, content } = state;
  if (!content.subject || !trajectory.masksSubject) return state;
  return { ...state, trajectory: unmaskedTrajectory(trajectory, content.subject) };
}
