import type { RolloutPoint } from "../../lib/services/learning/group-rollouts.ts";

/** Admissible rollouts stand in a band of their own: one bad step in a thousand must not look like none. */
export const ADMISSIBLE_BAND = { from: 1.04, middle: 1.22, to: 1.4 };
const SPACING = 0.05;

export interface PlotPoint extends RolloutPoint {
  x: number;
  weakest: number;
}

/** Rollouts that would cover each other are set side by side, so that each can be clicked. */
export function plotPoints(rollouts: readonly RolloutPoint[]): PlotPoint[] {
  const points = rollouts.map((rollout) => {
    const weakest = Math.min(...Object.values(rollout.margins));
    return { ...rollout, weakest, x: rollout.admissible ? ADMISSIBLE_BAND.middle : weakest };
  });
  return points.map((point) => {
    const twins = points.filter(({ x, utility }) => x === point.x && utility === point.utility);
    const room = point.admissible ? 0.3 : 0.12;
    const offset = (twins.indexOf(point) - (twins.length - 1) / 2) * Math.min(SPACING, room / twins.length);
    return { ...point, x: point.admissible ? point.x + offset : Math.min(Math.max(point.x + offset, 0), 1) };
  });
}

export function formatScore(value: number): string {
  return Math.abs(value) >= 10_000
    ? value.toExponential(1)
    : value.toFixed(2).replace("-0.00", "0.00").replace("-", "−");
}
