import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import type { Asked } from "../../../core/verify/bundle.ts";
import { assertExportable } from "../assert-exportable.ts";
import { recordOversight } from "../../review/record-oversight.ts";
import { type Cell, csvRow } from "./cells.ts";
import { dispositionRows } from "./disposition-rows.ts";
import { stretchOf } from "./read-records.ts";
import { stepRows } from "./step-rows.ts";

/** Without it, Excel reads UTF-8 as the machine's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

export interface CsvRequest {
  table: "steps" | "dispositions";
  /** From `parseAsked`. Without it, everything. */
  asked?: Asked;
  /** Adds each step's action, with its labelled values masked. */
  content?: boolean;
  /** Whom the caller has authenticated, and found to be allowed. */
  person?: string;
}

/** Records the export, then gives its lines. They lack their LF, and are read from the database as they are taken. */
export async function exportCsv(
  ledger: Ledger,
  { table, asked, content = false, person }: CsvRequest,
): Promise<{ lines: AsyncIterable<string> }> {
  if (content && table !== "steps") throw new HoldfastError("invalid", "Only the table of steps can hold content.");
  await assertExportable(ledger, asked);
  const act = { kind: "export", format: `${table}-csv`, selection: { ...asked }, content } as const;
  const { index: size } = await recordOversight(ledger, { act, person });
  const stretch =
    asked && "trajectory" in asked
      ? { from: 0, to: size, chain: asked.trajectory }
      : await stretchOf(ledger, asked ?? {}, size);
  return { lines: linesOf((table === "steps" ? stepRows : dispositionRows)(ledger, { stretch, size, content })) };
}

async function* linesOf(rows: AsyncIterable<Cell[]>): AsyncGenerator<string> {
  let mark = BYTE_ORDER_MARK;
  for await (const row of rows) {
    yield mark + csvRow(row);
    mark = "";
  }
}
