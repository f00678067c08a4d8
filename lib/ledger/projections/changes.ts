import type { Governance } from "../../core/governance/state.ts";
import { isTrajectoryChain } from "../../core/records/record.ts";
import type { CounterChanges } from "./counters.ts";
import { ExceptionChanges } from "./exception-changes.ts";
import type { BitmapChanges } from "./bitmap-index.ts";
import type { Entry, Prior } from "./read-batch.ts";
import { ReviewChanges } from "./review-changes.ts";
import type { StepChanges } from "./step-changes.ts";
import { applyToSummary, emptySummary, trajectoryMarksOf } from "./summary.ts";
import type { TableRows } from "./tables.ts";

/** What one batch of records does to the stored rows, on top of what its steps add. It reads and writes nothing. */
export class Changes {
  readonly #steps: StepChanges;
  readonly #marks: BitmapChanges;
  readonly #counters: CounterChanges;
  readonly #review: ReviewChanges;
  readonly #summaries: Prior["summaries"];
  readonly #exceptions: ExceptionChanges;
  readonly #marksBefore: Map<string, string[]>;

  /** `governance` may be any state at or after the batch. */
  constructor(steps: StepChanges, { summaries, items, exceptions }: Prior, governance: Governance) {
    this.#steps = steps;
    this.#marks = steps.marks;
    this.#counters = steps.counters;
    this.#review = new ReviewChanges(items, this.#marks, this.#counters);
    this.#summaries = summaries;
    this.#exceptions = new ExceptionChanges(exceptions, governance);
    this.#marksBefore = new Map([...summaries].map(([id, summary]) => [id, trajectoryMarksOf(summary)]));
  }

  apply(entry: Entry): void {
    const { record } = entry;
    if (record.kind !== "step") {
      this.#marks.toggle(`kind:${record.kind}`, entry.index);
      this.#counters.add(`kind:${record.kind}`, entry);
    }
    if (record.kind === "fork") this.#counters.add(`agent.forks:${record.agent}`, entry);
    this.#review.apply(record, entry);
    if (!isTrajectoryChain(record.chain)) return;
    this.#exceptions.apply(record, entry);
    if (!this.#summaries.has(record.chain) && "agent" in record) {
      this.#summaries.set(record.chain, emptySummary(record, record.agent));
      this.#counters.add("trajectory", entry);
    }
    const summary = this.#summaries.get(record.chain);
    if (summary) applyToSummary(summary, record);
  }

  /** Call once, after the last record. */
  finish(): TableRows {
    const summaries = [...this.#summaries.values()].map((summary) => {
      const { id, first, group } = summary;
      this.#marks.replace(first, { before: this.#marksBefore.get(id) ?? [], after: trajectoryMarksOf(summary) });
      return { id, first, group_name: group, summary: JSON.stringify(summary) };
    });
    return {
      marks: this.#marks.rows(),
      search_keys: this.#steps.searchKeys(),
      counters: this.#counters.rows(),
      trajectory_summaries: summaries,
      exception_motions: [...this.#exceptions.rows.values()],
      review_items: [...this.#review.items.values()],
      review_groups: [...this.#review.groups.values()],
      dispositions: this.#review.dispositions,
    };
  }
}
