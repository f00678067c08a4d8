import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { personAt } from "../records/people.ts";
import { PersistentSet } from "../records/persistent.ts";
import type { HaltRecord, HoldRecord, HoldTarget, Place, StepRecord } from "../records/record.ts";
import type { Governance, Hold, Holds } from "./state.ts";

/** A hold is named after the index of its record. */
export function holdIdAt(index: number): string {
  return `h${index}`;
}

export function holdKey(target: HoldTarget): string {
  if ("trajectory" in target) return `trajectory ${target.trajectory}`;
  return "agent" in target ? `agent ${target.agent}` : `subject ${target.subject}`;
}

/** The agents and the subject that a step brings into its trajectory. A helper's caller is the listed agent above it. */
export function holdKeysOf({ agent, caller, terms }: StepRecord): string[] {
  const keys = [holdKey({ agent })];
  if (caller !== undefined && caller !== agent) keys.push(holdKey({ agent: caller }));
  if (terms?.subject !== undefined) keys.push(holdKey({ subject: terms.subject }));
  return keys;
}

/** The holds that stand under any of these keys. */
export function holdsUnder({ holds }: Pick<Governance, "holds">, keys: Iterable<string>): Hold[] {
  if (holds.standing.size === 0) return [];
  return [...keys].flatMap((key) => [...(holds.standing.get(key) ?? [])].map((id) => holds.byId.get(id)!));
}

export function assertMayHold({ policy, semantics }: Governance, person: string, now: number): void {
  if (!semantics.retention) throw new HoldfastError("invalid", `Semantics version ${semantics.version} has no holds.`);
  const access = personAt(policy, person, now)?.access;
  if (!own(policy.authorities, person) && access !== "reviewer" && access !== "approver") {
    throw new HoldfastError("forbidden", "Only an authority or a reviewer may place a hold.");
  }
}

export function proposeHold(
  governance: Governance,
  { target, person, text, clock }: Omit<HoldRecord, keyof Place | "kind">,
  place: Place,
): HoldRecord {
  assertMayHold(governance, person, Date.parse(place.time));
  return defined({ ...place, kind: "hold", target, person, text, clock });
}

export function withHold({ byId, standing }: Holds, record: HoldRecord, id: string = holdIdAt(record.index)): Holds {
  const key = holdKey(record.target);
  return {
    byId: byId.with(id, { id, record }),
    standing: standing.with(key, (standing.get(key) ?? PersistentSet.empty).with(id)),
  };
}

/** Otherwise retention would erase what they covered as soon as the gate resumes. Their reasons stay lost. */
export function withLostHolds(before: Holds, { v, index, time, chain, prev, lost }: HaltRecord): Holds {
  return (lost?.holds ?? []).reduce((holds, hold, place) => {
    const record: HoldRecord = { v, index, time, chain, prev, kind: "hold", ...hold, text: "" };
    return withHold(holds, record, `${holdIdAt(index)}-${place + 1}`);
  }, before);
}

export function assertReleasable({ holds }: Governance, id: string): void {
  const hold = holds.byId.get(id);
  if (!hold) throw new HoldfastError("invalid", `There is no hold ${id}.`);
  if (hold.released) throw new HoldfastError("conflict", `Hold ${id} is already released.`);
}

export function withRelease(holds: Holds, id: string, released: NonNullable<Hold["released"]>): Holds {
  const hold = holds.byId.get(id);
  if (!hold || hold.released) return holds;
  const key = holdKey(hold.record.target);
  const left = holds.standing.get(key)!.without(id);
  return {
    byId: holds.byId.with(id, { ...hold, released }),
    standing: left.size > 0 ? holds.standing.with(key, left) : holds.standing.without(key),
  };
}
