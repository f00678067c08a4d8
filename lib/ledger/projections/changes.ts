import type { Governance } from "../../core/governance/state.ts";
import { isTrajectoryChain, type StepRecord } from "../../core/records/record.ts";
import { isNote } from "../../core/records/step.ts";
import { CounterChanges } from "./counters.ts";
import { ExceptionChanges } from "./exception-changes.ts";
import { BitmapChanges } from "./bitmap-index.ts";
import { KeptChanges } from "./kept-changes.ts";
import { type Entry, type Prior, stepsNamedBy } from "./read-batch.ts";
import { ReviewChanges } from "./review-changes.ts";
import { isDeed } from "../sight/sight.ts";
import { tagsOf } from "./queries/paging.ts";
import { applyToSides, sightTagsOf } from "./sides.ts";
import { applyToSummary, emptySummary, type TrajectorySummary, trajectoryTagsOf } from "./summary.ts";
import type { TableRows } from "./tables.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { hashKey, nameKeysOf } from "./search-keys.ts";
import { chartedTagsOf, labelsOf, otherTagsOf, classifyViolation, policyRulesOf } from "./step-tags.ts";

function allTagsOf(summary: TrajectorySummary): string[] {
  return [...trajectoryTagsOf(summary), ...sightTagsOf(summary)];
}

/** What one batch of records does to the stored rows, on top of what its steps add. It reads and writes nothing. */
export class Changes {
  readonly #steps: StepChanges;
  readonly #tags: BitmapChanges;
  readonly #counters: CounterChanges;
  readonly #review: ReviewChanges;
  readonly #summaries: Prior["summaries"];
  readonly #exceptions: ExceptionChanges;
  readonly #kept = new KeptChanges();
  readonly #governance: Governance;
  readonly #callers: Prior["callers"];
  readonly #overseen = new Map<string, { record: number; caller: string; newest: number }>();
  readonly #tagsBefore: Map<string, string[]>;

  /** `governance` may be any state at or after the batch. */
  constructor(steps: StepChanges, { summaries, review, exceptions, callers }: Prior, governance: Governance) {
    this.#steps = steps;
    this.#tags = steps.tags;
    this.#counters = steps.counters;
    this.#review = new ReviewChanges(review, this.#tags, this.#counters);
    this.#summaries = summaries;
    this.#governance = governance;
    this.#callers = callers;
    this.#exceptions = new ExceptionChanges(exceptions, governance);
    this.#tagsBefore = new Map([...summaries].map(([id, summary]) => [id, allTagsOf(summary)]));
  }

  apply(entry: Entry): void {
    const { record } = entry;
    if (record.kind !== "step") {
      this.#tags.toggle(`kind:${record.kind}`, entry.index);
      this.#counters.add(`kind:${record.kind}`, entry);
    }
    if (record.kind === "fork") {
      this.#counters.add(`agent.forks:${record.agent}`, entry);
      for (const tag of [`caller:${record.caller}`, `agent.forks:${record.agent}`]) this.#tags.toggle(tag, entry.index);
    }
    this.#review.apply(record, entry);
    for (const step of stepsNamedBy(record)) this.#oversee(entry.index, step);
    if (!isTrajectoryChain(record.chain)) return;
    this.#exceptions.apply(record, entry);
    this.#kept.apply(entry, this.#summaries.get(record.chain));
    if (!this.#summaries.has(record.chain) && "agent" in record && record.agent !== undefined) {
      this.#summaries.set(record.chain, emptySummary(record, record.agent));
      this.#counters.add("trajectory", entry);
    }
    const summary = this.#summaries.get(record.chain);
    if (!summary) return;
    if (isDeed(record)) applyToSides(summary, record, this.#governance);
    applyToSummary(summary, record, this.#governance);
    if (summary.task !== record.index) return;
    for (const name of tagsOf({ project: summary.project, person: summary.person })) {
      this.#counters.add(name, entry);
      this.#tags.toggle(name, entry.index);
    }
  }

  #oversee(record: number, step: number): void {
    const caller = this.#callers.get(step);
    if (caller === undefined) return;
    const newest = Math.max(step, this.#overseen.get(`${record} ${caller}`)?.newest ?? 0);
    this.#overseen.set(`${record} ${caller}`, { record, caller, newest });
  }

  /** Call once, after the last record. */
  finish(): TableRows {
    const summaries = [...this.#summaries.values()].map((summary) => {
      const { id, first, group } = summary;
      this.#tags.replace(first, { before: this.#tagsBefore.get(id) ?? [], after: allTagsOf(summary) });
      return { id, first, group_name: group, summary: JSON.stringify(summary) };
    });
    return {
      marks: this.#tags.rows(),
      search_keys: this.#steps.searchKeys(),
      counters: this.#counters.rows(),
      trajectory_summaries: summaries,
      exception_motions: [...this.#exceptions.rows.values()],
      kept_trajectories: this.#kept.rows(),
      review_items: [...this.#review.items.values()],
      review_groups: [...this.#review.groups.values()],
      dispositions: this.#review.dispositions,
      oversight_callers: [...this.#overseen.values()],
    };
  }
}

/** What a batch's steps add to the projections whatever is stored already. It is most of the work. */
export class StepChanges {
  readonly tags = new BitmapChanges();
  readonly counters = new CounterChanges();
  readonly #keys = new Map<string, number[]>();

  apply(step: StepRecord, entry: Entry): void {
    const { tags, counters } = this;
    const [charted, others, keys] = [chartedTagsOf(step), otherTagsOf(step), nameKeysOf(step)];
    for (const hash of [sha256Hex(entry.bytes), entry.leaf, step.action]) keys.add(hashKey(hash));
    for (const tag of [...charted, ...others]) tags.toggle(tag, entry.index);
    for (const key of keys) if (!this.#keys.get(key)?.push(entry.index)) this.#keys.set(key, [entry.index]);
    for (const tag of charted) counters.chart(tag, entry);
    for (const label of labelsOf(step)) counters.add(`label:${label}`, entry);
    for (const rule of policyRulesOf(step)) counters.add(`rule:${rule}`, entry);
    for (const name of ["agent", `agent.${step.verdict}`, step.enforced ? "agent.enforced" : "agent.observed"]) {
      counters.add(`${name}:${step.agent}`, entry);
    }
    // A laptop may go on noting prompts when its calls are no longer put to the gate.
    const isAction = step.effect.type !== "task" && !isNote(step.effect.type);
    if (isAction) counters.add(`agent.acted:${step.caller ?? step.agent}`, entry);
    if (isAction) tags.toggle("acted", entry.index);
    if (step.event || step.signed) {
      counters.add(`agent.signed:${step.agent}`, entry);
      tags.toggle("signed", entry.index);
    }
    if (classifyViolation(step) === "realised") counters.add(`agent.realised:${step.agent}`, entry);
  }

  searchKeys(): TableRows["search_keys"] {
    return Array.from(this.#keys, ([key, indexes]) =>
      indexes.length > 1 ? { key, first: indexes[0], others: indexes.slice(1) } : { key, first: indexes[0] },
    );
  }
}
