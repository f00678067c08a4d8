// When a trajectory's content may go, and when it must.
import type { TrajectoryState } from "../checks/state.ts";
import { durationToMilliseconds } from "../records/names.ts";
import type { Retention } from "../records/policy.ts";
import type { StepRecord } from "../records/record.ts";
import { millisecondsAt } from "../records/time.ts";
import { holdKey, holdKeysOf, holdsUnder } from "./holds.ts";
import type { Governance, Hold } from "./state.ts";

/** All that retention and holds ask of a trajectory. */
export interface Kept {
  id: string;
  /** The index of its last step that is no intruder's, and `madeAt` of that step. */
  index: number;
  time: number;
  /** By `holdKeysOf`, of all its steps. */
  keys: readonly string[];
}

/**
 * Any listed agent can have a step blocked in any trajectory. That must not start its age again, or a stranger could
 * keep content for ever. `opener` is the agent of the task that was admitted before the step, if one was.
 */
export function isIntruding({ source, under, caller }: StepRecord, opener: string | undefined): boolean {
  return opener !== undefined && under === undefined && caller !== opener && (source === "gate" || source === "events");
}

/** An import is dated when a server last ran, which may be long ago. Its own clock says how new the content is. */
export function madeAt({ clock, time }: StepRecord): number {
  return millisecondsAt(clock ?? time);
}

/** Undefined for a trajectory with no step. */
export function keptOf({ id, steps, task }: TrajectoryState): Kept | undefined {
  const all = [...steps.values()];
  // The search ends at the task, if not before.
  const last = all.findLast((step) => !isIntruding(step, task?.step.agent));
  return last && { id, index: last.index, time: madeAt(last), keys: [...new Set(all.flatMap(holdKeysOf))] };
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
