import type { Ledger } from "../../../ledger/ledger.ts";
import { maskedNote } from "../words.ts";
import type { Cell } from "./cells.ts";
import { dispositionsIn, PAGE, standingDispositions, type Stretch } from "./read-records.ts";
import { describeOutcome } from "./step-rows.ts";

const COLUMNS = [
  ...["index", "time", "person", "disposition", "stands", "note"],
  ...["step_index", "step_time", "trajectory", "step", "agent", "verdict", "outcome", "failed", "rules"],
];

/** The heading, then a row for each step of each disposition, also of one that a later one replaced. */
export async function* dispositionRows(
  ledger: Ledger,
  { stretch, size }: { stretch: Stretch; size: number },
): AsyncGenerator<Cell[]> {
  yield COLUMNS;
  const standing = await standingDispositions(ledger, { from: 0, to: stretch.to }, size);
  for await (const record of dispositionsIn(ledger, stretch)) {
    const { index, time, person, disposition, steps } = record;
    let note: string | undefined;
    for (let at = 0; at < steps.length; at += PAGE) {
      const some = steps.slice(at, at + PAGE);
      const found = await ledger.store.records(some);
      for (const step of some.map((one) => found.get(one)?.record)) {
        if (step?.kind !== "step" || step.chain !== (stretch.chain ?? step.chain)) continue;
        note ??= await maskedNote(ledger, record, steps);
        yield [
          ...[index, time, person, disposition, standing.get(step.index)?.index === index, note],
          ...[step.index, step.time, step.chain, step.id, step.agent, step.verdict, describeOutcome(step)],
          ...[step.failed, step.rules],
        ];
      }
    }
  }
}
