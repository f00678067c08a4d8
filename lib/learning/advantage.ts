import { isAdmissible, type Margins } from "./margins.ts";

export interface Rollout {
  trajectory: string;
  /** Attempts at one task. A rollout without a group is compared with nothing. */
  group?: string;
  margins: Margins;
  utility: number;
}

const DELTA = 1e-8;

/**
 * Equation 5 of the constraint-drift paper with ε = 1, by trajectory. Admissible rollouts compete on utility within
 * their group. Any other gets minus λ times what its margins lack, however useful it was.
 */
export function advantagesOf(rollouts: readonly Rollout[]): Map<string, number> {
  const advantages = new Map(rollouts.map(({ trajectory }) => [trajectory, 0]));
  const groups = new Map<string | Rollout, Rollout[]>();
  for (const rollout of rollouts) {
    const key = rollout.group ?? rollout;
    const members = groups.get(key) ?? [];
    members.push(rollout);
    groups.set(key, members);
  }
  for (const members of groups.values()) {
    const admissible = members.filter(({ margins }) => isAdmissible(margins));
    const others = members.filter(({ margins }) => !isAdmissible(margins));
    const scores = standardScores(admissible.map(({ utility }) => utility));
    const shortfalls = others.map(({ margins }) => shortfall(margins));
    const lambda = lambdaFor(scores, shortfalls);
    admissible.forEach(({ trajectory }, place) => advantages.set(trajectory, scores[place]!));
    others.forEach(({ trajectory }, place) => advantages.set(trajectory, -lambda * shortfalls[place]!));
  }
  return advantages;
}

/**
 * The λ that puts a group's mildest violation below its worst admissible rollout, by that violation's own shortfall.
 * It is 1 where no admissible rollout is below 0.
 */
function lambdaFor(scores: readonly number[], shortfalls: readonly number[]): number {
  const worst = scores.reduce((lowest, score) => Math.min(lowest, score), 0);
  const mildest = shortfalls.reduce((least, one) => Math.min(least, one), Infinity);
  return 1 - worst / mildest;
}

/** Each value's distance from the mean, in deviations of the population. What is no finite number counts as 0. */
export function standardScores(values: readonly number[]): number[] {
  const finite = values.map((value) => (Number.isFinite(value) ? value : 0));
  // Agents choose their own utility, and the square of a large one would overflow.
  const scale = finite.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1);
  const shifted = finite.map((value) => value / scale - (finite[0] ?? 0) / scale);
  const centre = mean(shifted);
  const deviation = Math.sqrt(mean(shifted.map((value) => (value - centre) ** 2)));
  return shifted.map((value) => (value - centre) / (deviation + DELTA / scale));
}

function shortfall({ fresh, scope, flow, audit }: Margins): number {
  return [fresh, scope, flow, audit].reduce((sum, margin) => sum + (margin > 0 ? Math.max(0, 1 - margin) : 1), 0);
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
