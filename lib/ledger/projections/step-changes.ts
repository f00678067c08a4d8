import { sha256Hex } from "../../core/crypto/hash.ts";
import { channelOf } from "../../drift/channels.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { CounterChanges } from "./counters.ts";
import { BitmapChanges } from "./bitmap-index.ts";
import type { Entry } from "./read-batch.ts";
import { hashKey, nameKeysOf } from "./search-keys.ts";
import { chartedMarksOf, labelsOf, otherMarksOf, classifyViolation, policyRulesOf } from "./step-marks.ts";
import type { TableRows } from "./tables.ts";

/** What a batch's steps add to the projections whatever is stored already. It is most of the work. */
export class StepChanges {
  readonly marks = new BitmapChanges();
  readonly counters = new CounterChanges();
  readonly #keys = new Map<string, number[]>();

  apply(step: StepRecord, entry: Entry): void {
    const { marks, counters } = this;
    const [charted, others, keys] = [chartedMarksOf(step), otherMarksOf(step), nameKeysOf(step)];
    for (const hash of [sha256Hex(entry.bytes), entry.leaf, step.action]) keys.add(hashKey(hash));
    for (const mark of [...charted, ...others]) marks.toggle(mark, entry.index);
    for (const key of keys) if (!this.#keys.get(key)?.push(entry.index)) this.#keys.set(key, [entry.index]);
    for (const mark of charted) counters.chart(mark, entry);
    if (step.failed.includes("flow")) counters.chart(`${classifyViolation(step)}:${channelOf(step.effect)}`, entry);
    for (const label of labelsOf(step)) counters.add(`label:${label}`, entry);
    for (const rule of policyRulesOf(step)) counters.add(`rule:${rule}`, entry);
    for (const name of ["agent", `agent.${step.verdict}`, step.enforced ? "agent.enforced" : "agent.observed"]) {
      counters.add(`${name}:${step.agent}`, entry);
    }
    if (step.event) counters.add(`agent.signed:${step.agent}`, entry);
    if (classifyViolation(step) === "realised") counters.add(`agent.realised:${step.agent}`, entry);
  }

  searchKeys(): TableRows["search_keys"] {
    return Array.from(this.#keys, ([key, indexes]) =>
      indexes.length > 1 ? { key, first: indexes[0], others: indexes.slice(1) } : { key, first: indexes[0] },
    );
  }
}
