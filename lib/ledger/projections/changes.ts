import { sha256Hex } from "../../crypto/hash.ts";
import { openMotion } from "../../governance/motions.ts";
import { type Governance, versionOf } from "../../governance/state.ts";
import { channelOf } from "../../records/channels.ts";
import { indexOfMotion } from "../../records/motion.ts";
import { isTrajectoryChain, type LedgerRecord, type StepRecord } from "../../records/record.ts";
import { CounterChanges, type Moment } from "./counters.ts";
import { MarkChanges } from "./marks.ts";
import type { Entry, ExceptionRow, Prior } from "./read-batch.ts";
import { ReviewChanges } from "./review-changes.ts";
import { hashKey, nameKeysOf } from "./search-keys.ts";
import { chartedMarksOf, labelsOf, otherMarksOf, outcomeOf, policyRulesOf } from "./step-marks.ts";
import { applyToSummary, emptySummary, trajectoryMarksOf } from "./summary.ts";
import type { TableRows } from "./tables.ts";

/** What one batch of records does to the projections. It reads and writes nothing. */
export class Changes {
  readonly #marks = new MarkChanges();
  readonly #counters = new CounterChanges();
  readonly #keys = new Map<string, number[]>();
  readonly #review: ReviewChanges;
  readonly #summaries: Prior["summaries"];
  readonly #exceptions: Map<number | undefined, ExceptionRow>;
  readonly #marksBefore: Map<string, string[]>;
  readonly #governance: Governance;

  /** `governance` may be any state at or after the batch. */
  constructor({ summaries, items, exceptions }: Prior, governance: Governance) {
    this.#review = new ReviewChanges(items, this.#marks, this.#counters);
    this.#summaries = summaries;
    this.#exceptions = new Map(exceptions.map((row) => [row.index, row]));
    this.#marksBefore = new Map([...summaries].map(([id, summary]) => [id, trajectoryMarksOf(summary)]));
    this.#governance = governance;
  }

  apply(entry: Entry): void {
    const { record } = entry;
    if (record.kind === "step") this.#applyStep(record, entry);
    else {
      this.#marks.toggle(`kind:${record.kind}`, entry.index);
      this.#counters.add(`kind:${record.kind}`, entry);
    }
    if (record.kind === "fork") this.#counters.add(`agent.forks:${record.agent}`, entry);
    this.#review.apply(record, entry);
    if (!isTrajectoryChain(record.chain)) return;
    this.#applyToException(record, entry);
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
      search_keys: [...this.#keys].map(([key, [first, ...others]]) =>
        others.length > 0 ? { key, first, others } : { key, first },
      ),
      counters: this.#counters.rows(),
      trajectory_summaries: summaries,
      exception_motions: [...this.#exceptions.values()],
      review_items: [...this.#review.items.values()],
      review_groups: [...this.#review.groups.values()],
      dispositions: this.#review.dispositions,
    };
  }

  #applyStep(step: StepRecord, entry: Entry): void {
    const [charted, others, keys] = [chartedMarksOf(step), otherMarksOf(step), nameKeysOf(step)];
    for (const hash of [sha256Hex(entry.bytes), entry.leaf, step.action]) keys.add(hashKey(hash));
    for (const mark of [...charted, ...others]) this.#marks.toggle(mark, entry.index);
    for (const key of keys) if (!this.#keys.get(key)?.push(entry.index)) this.#keys.set(key, [entry.index]);
    for (const mark of charted) this.#counters.chart(mark, entry);
    if (step.failed.includes("flow")) this.#counters.chart(`${outcomeOf(step)}:${channelOf(step.effect)}`, entry);
    for (const label of labelsOf(step)) this.#counters.add(`label:${label}`, entry);
    for (const rule of policyRulesOf(step)) this.#counters.add(`rule:${rule}`, entry);
    for (const name of ["agent", `agent.${step.verdict}`, step.enforced ? "agent.enforced" : "agent.observed"]) {
      this.#counters.add(`${name}:${step.agent}`, entry);
    }
    if (step.event) this.#counters.add(`agent.signed:${step.agent}`, entry);
    if (outcomeOf(step) === "realised") this.#counters.add(`agent.realised:${step.agent}`, entry);
  }

  #applyToException(record: LedgerRecord, { index, time }: Moment): void {
    if (record.kind === "motion" && record.body.kind === "exception") {
      const { expires } = openMotion(record, versionOf(this.#governance, record.version).policy);
      const { trajectory, agent } = record.body;
      this.#exceptions.set(index, { index, trajectory, agent, time, expires, outcome: "open" });
    }
    if (record.kind !== "vote" && record.kind !== "withdrawal") return;
    const row = this.#exceptions.get(indexOfMotion(record.motion));
    if (row) row.outcome = record.kind === "vote" ? record.outcome : "withdrawn";
  }
}
