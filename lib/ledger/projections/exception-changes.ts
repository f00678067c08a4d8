import {
  exceptionFactsOf,
  type ExceptionFacts,
  type RootGrant,
  rootGrantAfter,
} from "../../core/transitions/exception-lapse.ts";
import { openMotion } from "../../core/governance/motions.ts";
import type { Governance } from "../../core/governance/state.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { indexOfMotion, type MotionStatus } from "../../core/records/motion.ts";
import type { LedgerRecord, StepRecord } from "../../core/records/record.ts";
import type { Moment } from "./counters.ts";

/** A revocation writes nothing here. Whether one has made an exception lapse is asked of governance when it is read. */
export interface ExceptionRow extends ExceptionFacts {
  time: number;
  expires: number;
  outcome: Exclude<MotionStatus, "expired" | "superseded">;
  /** Its trajectory's root grant, as JSON. */
  root: string | null;
  /** When that grant expires, or 0 once the trajectory has finished. It lets a query pass over such rows. */
  ends: number | null;
  has_expiry: boolean;
}

export function rootOf({ root }: ExceptionRow): RootGrant | undefined {
  if (root === null) return undefined;
  const stored = JSON.parse(root) as RootGrant;
  // JSON writes Infinity as null.
  return { ...stored, expires: stored.expires ?? Infinity };
}

function columnsOf(root: RootGrant | undefined): Pick<ExceptionRow, "root" | "ends"> {
  if (!root) return { root: null, ends: null };
  return { root: JSON.stringify(root), ends: root.ended ? 0 : Number.isFinite(root.expires) ? root.expires : null };
}

export function changesRoot(record: LedgerRecord): record is StepRecord {
  return (
    record.kind === "step" && (record.effect.type === "task" || record.effect.type === "finish") && isAdmitted(record)
  );
}

export class ExceptionChanges {
  readonly rows = new Map<number | undefined, ExceptionRow>();
  readonly #byTrajectory = new Map<string, ExceptionRow[]>();
  readonly #roots: Map<string, RootGrant | undefined>;
  readonly #governance: Governance;

  /** `stored` holds each earlier row that the batch may change, and `tasks` those of its new exceptions. */
  constructor({ stored, tasks }: { stored: ExceptionRow[]; tasks: StepRecord[] }, governance: Governance) {
    this.#governance = governance;
    this.#roots = new Map(tasks.map((task) => [task.chain, rootGrantAfter(undefined, task)]));
    for (const row of stored) if (!this.rows.has(row.index)) this.#remember(row);
  }

  apply(record: LedgerRecord, { time }: Moment): void {
    if (changesRoot(record)) {
      this.#roots.set(record.chain, rootGrantAfter(this.#roots.get(record.chain), record));
      for (const row of this.#byTrajectory.get(record.chain) ?? []) {
        Object.assign(row, columnsOf(rootGrantAfter(rootOf(row), record)));
      }
    }
    if (record.kind === "expiry") for (const row of this.#byTrajectory.get(record.chain) ?? []) row.has_expiry = true;
    const facts = record.kind === "motion" && exceptionFactsOf(record);
    if (facts) {
      const { expires } = openMotion(this.#governance, record);
      this.#remember({
        ...facts,
        time,
        expires,
        outcome: "open",
        has_expiry: false,
        ...columnsOf(this.#roots.get(record.chain)),
      });
    }
    if (record.kind !== "vote" && record.kind !== "withdrawal") return;
    const row = this.rows.get(indexOfMotion(record.motion));
    if (row) row.outcome = record.kind === "vote" ? record.outcome : "withdrawn";
  }

  #remember(row: ExceptionRow): void {
    this.rows.set(row.index, row);
    const siblings = this.#byTrajectory.get(row.trajectory) ?? [];
    siblings.push(row);
    this.#byTrajectory.set(row.trajectory, siblings);
  }
}
