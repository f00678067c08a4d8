import { holdKeysOf } from "../../core/governance/holds.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import type { Moment } from "./counters.ts";

/** What a batch adds to `kept_trajectories`, where retention looks for what is due. */
export class KeptChanges {
  readonly #rows = new Map<string, { index: number | null; time: number; keys: Set<string> }>();

  apply(record: LedgerRecord, { index, time }: Moment): void {
    if (record.kind !== "step" && record.kind !== "expiry") return;
    const row = this.#rows.get(record.chain) ?? { index, time, keys: new Set() };
    this.#rows.set(record.chain, row);
    if (record.kind === "expiry" || row.index === null) return void (row.index = null);
    [row.index, row.time] = [index, time];
    for (const key of holdKeysOf(record)) row.keys.add(key);
  }

  rows(): object[] {
    return Array.from(this.#rows, ([id, { index, time, keys }]) => ({ id, index, time, keys: [...keys] }));
  }
}
