import type { Ledger } from "../../ledger/ledger.ts";
import type { DispositionRecord } from "../../ledger/projections/queries/oversight.ts";
import { callerOf, seesAgent } from "../../ledger/sight/sight.ts";
import { maskedNote } from "../motions/read-words.ts";
import { PAGE } from "./read-period.ts";

/** A disposition's note, masked. One on several teams' steps may speak of any of them, so no single team reads it. */
export async function noteInSight(ledger: Ledger, disposition: DispositionRecord): Promise<string> {
  const { steps, text } = disposition;
  for (let at = 0; text !== undefined && ledger.sight?.agents && at < steps.length; at += PAGE) {
    for (const { record } of (await ledger.store.records(steps.slice(at, at + PAGE))).values()) {
      const isSeen = (record.kind === "step" || record.kind === "fork") && seesAgent(ledger.sight, callerOf(record));
      if (!isSeen) return "(not shown: it is also about another team's steps)";
    }
  }
  return maskedNote(ledger, disposition, steps);
}
