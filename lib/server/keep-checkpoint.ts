import { noteGateClock } from "../ledger/integrity/gate-clock.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { messageOf } from "../core/records/errors.ts";
import { log } from "./log.ts";

const TICK_MS = 10_000;
const TICKS_BETWEEN_SAVES = 6;

/**
 * Keeps the data folder's checkpoint and clock current. A request saves what it needs by itself; this covers what
 * other processes write, and syncs the latest steps every minute and when it is stopped.
 */
export function keepLatestCheckpoint(ledger: Ledger): () => void {
  let isFailing = false;
  const attempt = (work: () => void): void => {
    try {
      work();
      isFailing = false;
    } catch (error) {
      if (!isFailing) log("error", "checkpoint_not_saved", { message: messageOf(error) });
      isFailing = true;
    }
  };
  const keep = (isDurable: boolean): void =>
    attempt(() => {
      noteGateClock(ledger.keyring.dataDir, Date.now());
      if (isDurable) ledger.keepHead({ isDurable });
    });
  let ticks = 0;
  let { root } = ledger.head.governance;
  const stopListening = ledger.onAdvance(() => {
    if (ledger.head.governance.root === root) return;
    ({ root } = ledger.head.governance);
    attempt(() => ledger.keepHead({ isDurable: true }));
  });
  const timer = setInterval(() => keep(++ticks % TICKS_BETWEEN_SAVES === 0), TICK_MS).unref();
  keep(true);
  return () => {
    clearInterval(timer);
    stopListening();
    keep(true);
  };
}
