import type { Ledger } from "../ledger/ledger.ts";
import { log } from "./log.ts";

/** One line when commits begin to fail and one when they work again, however many requests came between. */
export function logOutages(ledger: Ledger): () => void {
  let failures = 0;
  return ledger.onCommit(({ result }) => {
    if (result instanceof Error) {
      // The writer words this itself, and quotes no row.
      if (failures++ === 0) log("error", "cannot_record", { message: result.message });
    } else if (result === "committed" && failures > 0) {
      log("info", "recording_again", { failures });
      failures = 0;
    }
  });
}
