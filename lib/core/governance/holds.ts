import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { personAt } from "../records/people.ts";
import { PersistentMap, PersistentSet } from "../records/persistent.ts";
import type { HoldRecord, HoldTarget, Place, StepRecord } from "../records/record.ts";
import type { Governance } from "./state.ts";

export interface Hold {
  id: string;
  record: HoldRecord;
  released?: { motion?: string; time: string };
}

export interface Holds {
  /** Released ones too, the earliest first. */
  byId: PersistentMap<Hold>;
  /** The ids of those that stand, by `holdKey`. */
  standing: PersistentMap<PersistentSet>;
}

export const NO_HOLDS: Holds = { byId: PersistentMap.empty(), standing: PersistentMap.empty() };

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

export function proposeHold(
  { policy, semantics }: Governance,
  { target, person, text, clock }: Omit<HoldRecord, keyof Place | "kind">,
  place: Place,
): HoldRecord {
  if (!semantics.retention) throw new HoldfastError("invalid", `Semantics version ${semantics.version} has no holds.`);
  const access = personAt(policy, person, Date.parse(place.time))?.access;
  if (!own(policy.authorities, person) && access !== "reviewer" && access !== "approver") {
    throw new HoldfastError("forbidden", "Only an authority or a reviewer may place a hold.");
  }
  return defined({ ...place, kind: "hold", target, person, text, clock });
}

export function withHold({ byId, standing }: Holds, record: HoldRecord): Holds {
  const [id, key] = [holdIdAt(record.index), holdKey(record.target)];
  return {
    byId: byId.with(id, { id, record }),
    standing: standing.with(key, (standing.get(key) ?? PersistentSet.empty).with(id)),
  };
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
