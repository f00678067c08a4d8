import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../ledger/ledger.ts";
import { advanceProjections } from "../ledger/projections/follower.ts";
import { errorFields, log } from "./log.ts";

const IDLE_MS = 1000;
const AFTER_FAILURE_MS = 10_000;
/** While steps are arriving, a batch is short, and the follower rests this many times as long as it worked. */
const BUSY_BATCH = 500;
const BUSY_REST = 30;

/** Keeps the projections near the ledger's head, in the time that the gate leaves free. */
export function followLedger({ ledger }: { ledger: Ledger }): () => Promise<void> {
  const stopping = new AbortController();
  let seen = ledger.head.tree.size;

  /** Gives how long to rest. */
  async function work(): Promise<number> {
    const { size } = (await ledger.currentHead()).tree;
    const isBusy = size !== seen;
    seen = size;
    const started = performance.now();
    const covered = (await advanceProjections(ledger, isBusy ? BUSY_BATCH : undefined)) ?? size;
    if (isBusy) return Math.min(Math.max(IDLE_MS, (performance.now() - started) * BUSY_REST), AFTER_FAILURE_MS);
    return covered < size ? 0 : IDLE_MS;
  }

  async function run(): Promise<void> {
    for (let rest = IDLE_MS; ;) {
      await sleep(rest, undefined, { signal: stopping.signal }).catch(() => undefined);
      if (stopping.signal.aborted) return;
      rest = await work().catch((error: unknown) => {
        log("warn", "projections_failed", errorFields(error));
        return AFTER_FAILURE_MS;
      });
    }
  }

  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}
