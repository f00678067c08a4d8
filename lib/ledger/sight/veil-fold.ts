import { type LedgerRecord, RECORD_VERSION, type StepRecord } from "../../core/records/record.ts";
import { emptyTrajectory, type Trajectory } from "../../core/transitions/trajectory.ts";
import { sees, type Sight } from "./sight.ts";

/** Stands for a step that is out of sight. Nothing can be learnt from it but its place. */
function blankOf({ index, chain, version }: StepRecord): StepRecord {
  return {
    ...{ v: RECORD_VERSION, kind: "step", index, chain, version, id: `#${index}`, source: "gate" },
    ...{ time: "", prev: "", agent: "", action: "", governance: "" },
    ...{ effect: { type: "result" }, verdict: "admit", failed: [], enforced: true },
  };
}

/** No id starts with `#`. */
export function isBlank({ id }: Pick<StepRecord, "id">): boolean {
  return id.startsWith("#");
}

function veilTrajectory(whole: Trajectory, seen: Set<LedgerRecord["index"]>): Trajectory {
  const only = <Value>(map: Map<string, Value>, indexOf: (value: Value) => number): Map<string, Value> =>
    new Map([...map].filter(([, value]) => seen.has(indexOf(value))));
  return {
    ...emptyTrajectory(whole.id),
    root: whole.root,
    expiry: whole.expiry,
    task: whole.task && seen.has(whole.task.step.index) ? whole.task : undefined,
    steps: only(whole.steps, ({ index }) => index),
    grants: only(whole.grants, ({ index }) => index),
    // An exception follows the step that opened it.
    exceptions: only(whole.exceptions, ({ record }) => record.index - 1),
    forks: whole.forks.filter(({ index }) => seen.has(index)),
    // These only prove signatures, which cover all of an agent's earlier events.
    events: whole.events,
  };
}

/** A chain's fold, as far as it matters here. */
interface Folded {
  trajectory: Trajectory;
  steps: StepRecord[];
  records: number;
  size: number;
  damage?: { index: number };
}

function veil(fold: Folded, sight: Sight): Folded | undefined {
  const deeds = [...fold.steps, ...fold.trajectory.forks];
  const seen = new Set(deeds.filter((deed) => sees(sight, deed)).map(({ index }) => index));
  if (seen.size === 0) return undefined;
  const steps = fold.steps.map((step) => (seen.has(step.index) ? step : blankOf(step)));
  return { ...fold, steps, trajectory: veilTrajectory(fold.trajectory, seen) };
}

const veiled = new WeakMap<Folded, Map<string, { stamp: string; fold: Folded | undefined }>>();

/**
 * The fold with a blank for each step out of sight, or undefined if none is in sight. It is a copy even where nothing
 * is hidden, because the shared fold grows while a page is being made.
 */
export function veilFold<Fold extends Folded>(fold: Fold, sight: Sight): Fold | undefined {
  if (!veiled.has(fold)) veiled.set(fold, new Map());
  const bySight = veiled.get(fold)!;
  const stamp = `${fold.records} ${fold.size > 0} ${fold.damage?.index}`;
  if (bySight.get(sight.key)?.stamp !== stamp) bySight.set(sight.key, { stamp, fold: veil(fold, sight) });
  return bySight.get(sight.key)!.fold as Fold | undefined;
}
