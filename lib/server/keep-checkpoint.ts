import { saveKnownCheckpoint } from "../ledger/known-checkpoint.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { errorFields, log } from "./log.ts";

const EVERY_MS = 60_000;

/** Saves the checkpoint in the data folder every minute, and when it is stopped. */
export function keepLatestCheckpoint(ledger: Ledger): () => void {
  let savedSize = 0;
  let hasWarned = false;
  const save = (): void => {
    const { head } = ledger;
    if (head.tree.size === savedSize) return;
    try {
      saveKnownCheckpoint(ledger.keyring.dataDir, ledger.checkpointOf(head));
      savedSize = head.tree.size;
    } catch (error) {
      // A folder that only holds mounted keys may be read-only.
      if (!hasWarned) log("warn", "checkpoint_not_saved", errorFields(error));
      hasWarned = true;
    }
  };
  const timer = setInterval(save, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    save();
  };
}
