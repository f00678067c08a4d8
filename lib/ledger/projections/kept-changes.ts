import { holdKeysOf } from "../../core/governance/holds.ts";
import { isIntruding, madeAt } from "../../core/governance/retention.ts";
import type { Entry } from "./read-batch.ts";
import type { TrajectorySummary } from "./summary.ts";

/** What a batch adds to `kept_trajectories`, where retention looks for what is due. */
export class KeptChanges {
  readonly #rows = new Map<string, { index: number | null; time: number; keys: Set<string> }>();

  /** `before` is the trajectory's summary before the record. */
  apply({ record, time }: Entry, before: TrajectorySummary | undefined): void {
    if (record.kind !== "step" && record.kind !== "expiry") return;
    // With no more than an intruder's steps, the row keeps the later index that is stored.
    const row = this.#rows.get(record.chain) ?? { index: -1, time: 0, keys: new Set() };
    this.#rows.set(record.chain, row);
    if (record.kind === "expiry" || row.index === null) return void (row.index = null);
    const opener = before?.task === undefined ? undefined : before.rootAgent;
    if (!isIntruding(record, opener)) [row.index, row.time] = [record.index, madeAt(record) || time];
    for (const key of holdKeysOf(record)) row.keys.add(key);
  }

  rows(): object[] {
    return Array.from(this.#rows, ([id, { index, time, keys }]) => ({ id, index, time, keys: [...keys] }));
  }
}
