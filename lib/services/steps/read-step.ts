import type { Ledger } from "../../ledger/ledger.ts";
import type { RecordRow } from "../../ledger/read/store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { parseStep } from "../../ledger/read/parse.ts";
import { sees } from "../../ledger/sight/sight.ts";

/** A record's index as an address spells it. */
export function parseIndex(text: string): number {
  if (!/^(?:0|[1-9][0-9]{0,14})$/.test(text))
    throw new HoldfastError("not_found", "A step is named by its record's index.");
  return Number(text);
}

/** The row as it is stored now. Whether it is the one in the tree is for `checkInclusion` to say. */
export async function readStep(ledger: Ledger, index: number): Promise<{ step: StepRecord; row: RecordRow }> {
  const { tree } = await ledger.currentHead();
  const [row] = await ledger.store.rowsAt([index]);
  const step = row ? parseStep(row) : "unreadable";
  // One answer for all that a limited person cannot open, so that it does not tell them what is there.
  if (ledger.sight && (index >= tree.size || typeof step !== "object" || !sees(ledger.sight, step))) {
    throw new HoldfastError("not_found", "No step that you can see has this index.");
  }
  if (index >= tree.size) throw new HoldfastError("not_found", `The ledger has no record ${index}.`);
  if (!step) throw new HoldfastError("not_found", `Record ${index} is not a step.`);
  if (!row || step === "unreadable" || step.index !== index) {
    throw new HoldfastError("corrupt", `The stored ledger was altered: record ${index} is missing or cannot be read.`);
  }
  return { step, row };
}
