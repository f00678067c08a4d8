import { unescaped } from "../../ledger/projections/text.ts";
import type { StepRecord } from "../../records/record.ts";
import type { Verb } from "../../records/scope.ts";

const MOST_TELLING_FIRST: Verb[] = ["delete", "write", "fetch", "call", "run", "read", "tell"];

/** A step in one row. It is made from the record alone, which holds no content and no labelled value. */
export interface StepLine extends Pick<StepRecord, "index" | "id" | "agent" | "verdict" | "enforced" | "time"> {
  trajectory: string;
  /** Such as `delete tests/test_auth.py`. */
  what: string;
}

export function stepLineOf({ index, id, chain, agent, verdict, enforced, time, effect }: StepRecord): StepLine {
  const verb = MOST_TELLING_FIRST.find((candidate) => effect[candidate]?.length);
  const name = verb === "tell" ? effect.type : verb;
  const what = verb ? `${name} ${unescaped(effect[verb]![0]!).slice(0, 200)}` : effect.type;
  return { index, id, trajectory: chain, agent, verdict, enforced, time, what };
}
