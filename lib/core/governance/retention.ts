// When a trajectory's content may go, and when it must.
import type { TrajectoryState } from "../checks/state.ts";
import { durationToMilliseconds } from "../records/names.ts";
import type { Retention } from "../records/policy.ts";
import { millisecondsAt } from "../records/time.ts";
import { holdKey, holdKeysOf, holdsUnder } from "./holds.ts";
import type { Governance, Hold } from "./state.ts";

/** All that retention and holds ask of a trajectory. */
export interface Kept {
  id: string;
  /** The index of its last step, and that step's time in milliseconds. */
  index: number;
  time: number;
  /** By `holdKeysOf`, of all its steps. */
  keys: readonly string[];
}

/** Undefined for a trajectory with no step. */
export function keptOf({ id, steps }: TrajectoryState): Kept | undefined {
  const all = [...steps.values()];
  const last = all.at(-1);
  return (
    last && { id, index: last.index, time: millisecondsAt(last.time), keys: [...new Set(all.flatMap(holdKeysOf))] }
  );
}

/** A record that a wrong clock dated was made no later than the time to which a recovery then went back. */
export function trueTimeOf({ recoveries }: Governance, { index, time }: Pick<Kept, "index" | "time">): number {
  return recoveries.reduce(
    (earliest, { index: at, body }) =>
      at >= index && body.cause === "clock" ? Math.min(earliest, Date.parse(body.time)) : earliest,
    time,
  );
}

/** When a trajectory is as old as one of the policy's terms. Undefined if the policy does not set that term. */
export function reaches(
  governance: Governance,
  term: keyof Retention,
  kept: Pick<Kept, "index" | "time">,
): number | undefined {
  const duration = governance.policy.retention?.[term];
  return duration === undefined ? undefined : trueTimeOf(governance, kept) + durationToMilliseconds(duration);
}

export function holdsOn(governance: Governance, { id, keys }: Pick<Kept, "id" | "keys">): Hold[] {
  return holdsUnder(governance, [holdKey({ trajectory: id }), ...keys]);
}

/** What stands in the way of an erasure. */
export interface Obstacles {
  holds: Hold[];
  /** From when `min` allows it, if it does not yet. */
  until?: number;
}

/** Trajectories that are erased already are in nobody's way, so leave those out. `subject` is a pseudonym. */
export function obstaclesTo(
  governance: Governance,
  { trajectories, subject }: { trajectories: readonly Kept[]; subject?: string },
  now: number,
): Obstacles {
  const holds = new Set([
    ...holdsUnder(governance, subject === undefined ? [] : [holdKey({ subject })]),
    ...trajectories.flatMap((kept) => holdsOn(governance, kept)),
  ]);
  const until = trajectories.reduce((latest, kept) => Math.max(latest, reaches(governance, "min", kept) ?? 0), 0);
  return { holds: [...holds], ...(until > now && { until }) };
}
