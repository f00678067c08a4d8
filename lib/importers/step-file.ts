import { canonicalJson } from "../core/crypto/canonical.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../core/records/json.ts";
import { parseWith } from "../core/records/schemas/parse.ts";
import { observedStepSchema } from "../gate/schemas/step.ts";
import type { ObservedStep } from "../core/records/step.ts";

// Steps that were logged on their way to a gate carry these. An observed step has no use for them.
const GATE_ONLY = new Set(["state", "exception"]);

/** True also for a faulty step, so that `readStep` can say what is wrong with it. */
export function isStep(value: Json): boolean {
  return isJsonObject(value) && ("action" in value || ("trajectory" in value && "agent" in value));
}

export function readStep(value: Json): ObservedStep {
  if (!isJsonObject(value)) throw new HoldfastError("invalid", "A step must be an object.");
  const step = withoutBlanks(value);
  if (isJsonObject(step.action)) step.action = withoutBlanks(step.action);
  if (typeof step.time === "number") step.time = String(step.time);
  return parseWith(observedStepSchema, step);
}

/** Sorts steps into trajectories. A step that is repeated counts once; a different one under its id is refused. */
export class Trajectories {
  readonly #steps = new Map<string, Map<string, ObservedStep>>();
  readonly #lastWriters = new Map<string, string>();
  readonly #reliesOn = new Map<string, Set<string>>();

  add(step: ObservedStep): void {
    const { trajectory, action } = step;
    const steps = this.#steps.get(trajectory) ?? new Map<string, ObservedStep>();
    this.#steps.set(trajectory, steps);
    const earlier = steps.get(step.id);
    if (earlier && identityOf(earlier) !== identityOf(step)) {
      throw new HoldfastError("invalid", "An earlier, different step of this trajectory has the same id.");
    }
    if (earlier) return;
    steps.set(step.id, step);
    if (action.type === "memory.write") this.#lastWriters.set(action.key, trajectory);
    const writer = action.type === "memory.read" ? this.#lastWriters.get(action.key) : undefined;
    if (writer) this.#reliesOn.set(trajectory, (this.#reliesOn.get(trajectory) ?? new Set()).add(writer));
  }

  /** In the order in which they began, except that one which read another's memory entry comes after it. */
  list(): ObservedStep[][] {
    const listed: ObservedStep[][] = [];
    const seen = new Set<string>();
    const pending = [...this.#steps.keys()].reverse().map((trajectory) => ({ trajectory, isDue: false }));
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { trajectory, isDue } = next;
      if (isDue) listed.push([...(this.#steps.get(trajectory)?.values() ?? [])]);
      if (seen.has(trajectory)) continue;
      seen.add(trajectory);
      pending.push({ trajectory, isDue: true });
      for (const writer of this.#reliesOn.get(trajectory) ?? []) pending.push({ trajectory: writer, isDue: false });
    }
    return listed;
  }
}

/** Many serialisers write an absent field as null. */
function withoutBlanks(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== null && !GATE_ONLY.has(key)));
}

function identityOf({ agent, action, evidence, grant }: ObservedStep): string {
  return canonicalJson([agent, action, evidence ?? [], grant ?? ""] as Json);
}
