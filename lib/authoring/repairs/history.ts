import type { Governance } from "../../core/governance/state.ts";
import type { MotionStatus } from "../../core/records/motion.ts";
import type { Disposition, StepRecord } from "../../core/records/record.ts";

/** One of a task's boundaries in one handoff. */
export interface HandedBoundary {
  handoff: StepRecord;
  task: StepRecord;
  /** Equal for the same boundary in different tasks. It is compared, and never shown. */
  identity: string;
  /** With labelled values masked. */
  text: string;
  hasMaskedValue: boolean;
  isLost: boolean;
}

/** What repairs are drawn from. The caller bounds each list. */
export interface History {
  governance: Governance;
  now: number;
  /** A sample of trajectories, each with its steps in order from the first. */
  trajectories: StepRecord[][];
  /** Escalated steps, with what became of their exception motions. */
  exceptions: { step: StepRecord; status: MotionStatus }[];
  /** Each step once, with its latest disposition. */
  dispositions: { step: StepRecord; disposition: Disposition }[];
  /** The policy's rules that have fired since they last changed, over the whole ledger and not just the sample. */
  firedRules: ReadonlySet<string>;
  boundaries: HandedBoundary[];
}

export const DAY = 86_400_000;

export function trajectoriesAmong(steps: readonly StepRecord[]): number {
  return new Set(steps.map(({ chain }) => chain)).size;
}

/** Whole days from the earliest step to the latest. */
export function daysSpanned(steps: readonly StepRecord[]): number {
  const times = steps.map(({ time }) => Date.parse(time)).sort((first, second) => first - second);
  return Math.floor(((times.at(-1) ?? 0) - (times[0] ?? 0)) / DAY);
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const members = groups.get(key) ?? [];
    members.push(item);
    groups.set(key, members);
  }
  return groups;
}
