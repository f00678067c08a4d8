import { isErased } from "../checks/lapse.ts";
import type { TrajectoryState } from "../checks/state.ts";
import { openHalts } from "../governance/halts.ts";
import { holdsOn, keptOf, reaches } from "../governance/retention.ts";
import type { Governance } from "../governance/state.ts";
import { HoldfastError } from "../records/errors.ts";
import type { ExpiryRecord, Place } from "../records/record.ts";

interface ExpiryState {
  governance: Governance;
  trajectory: TrajectoryState;
}

/** Why retention does not erase a trajectory at this time, if it does not. */
export function whyKept({ governance, trajectory }: ExpiryState, now: number): string | undefined {
  if (isErased(governance, trajectory)) return "it is erased already";
  const kept = keptOf(trajectory);
  if (!kept) return "it has no step";
  const due = reaches(governance, "max", kept);
  if (due === undefined) return "the policy in force sets no retention.max";
  if (now < due) return "its last step is younger than retention.max";
  const [hold] = holdsOn(governance, kept);
  return hold && `hold ${hold.id} covers it`;
}

export function proposeExpiry(state: ExpiryState, place: Place): ExpiryRecord {
  const why = whyKept(state, Date.parse(place.time));
  if (why) throw new HoldfastError("conflict", `Retention cannot erase trajectory ${place.chain}: ${why}.`);
  return { ...place, kind: "expiry", version: state.governance.version };
}

/** The policy that asked for it may be lost too, so only the halt vouches for it. */
export function proposeLostExpiry({ governance, trajectory }: ExpiryState, place: Place): ExpiryRecord {
  if (openHalts(governance).length === 0 || isErased(governance, trajectory)) {
    throw new HoldfastError("conflict", "A lost expiry is made again only during a halt, and only once.");
  }
  return { ...place, kind: "expiry", version: governance.version, lost: true };
}

/** Grants and memory entries are marked themselves, since other trajectories hold them without this fold. */
export function applyExpiry(trajectory: TrajectoryState, record: ExpiryRecord): void {
  trajectory.expiry = record;
  for (const made of [...trajectory.grants.values(), ...trajectory.memory.values()]) made.isErased = true;
}
