import type { Ledger } from "../ledger/ledger.ts";

export interface Activity {
  /** Has this server just recorded something? What other servers record does not keep this one busy. */
  isBusy: () => boolean;
  stop: () => void;
}

/** For background work, which shares the gate's thread and has to keep out of its way. */
export function watchActivity(ledger: Ledger, { quietAfterMs }: { quietAfterMs: number }): Activity {
  let busyUntil = 0;
  const stop = ledger.onCommit(() => (busyUntil = performance.now() + quietAfterMs));
  return { isBusy: () => performance.now() < busyUntil, stop };
}
