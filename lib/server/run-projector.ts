import type { Ledger } from "../ledger/ledger.ts";
import { advanceProjections } from "../ledger/projections/projector.ts";
import { watchActivity } from "./activity.ts";
import { errorFields, log } from "./log.ts";
import { pause } from "./pause.ts";

const IDLE_MS = 1000;
const LONGEST_REST_MS = 10_000;
const POLL_MS = 100;
/** While steps are arriving, batches are short and rare: the projector rests this many times as long as it worked. */
const BUSY = { batch: 1000, rest: 50, leastRestMs: 3000 };
/** Under a lasting load that would leave the dashboard ever further behind, so from here it takes a quarter of the time. */
const FAR_BEHIND = { records: 100_000, rest: 3 };

/** Keeps the projections near the ledger's head, in the time that the gate leaves free. */
export function runProjector({ ledger }: { ledger: Ledger }): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const activity = watchActivity(ledger, { quietAfterMs: 2 * POLL_MS });
  const rest = (milliseconds: number): Promise<void> => pause(milliseconds, { signal });

  async function giveWay(milliseconds: number): Promise<void> {
    const until = performance.now() + Math.min(milliseconds, LONGEST_REST_MS);
    while (activity.isBusy() && !signal.aborted && performance.now() < until) {
      await rest(Math.min(POLL_MS, until - performance.now()));
    }
  }

  async function projectOnce(): Promise<void> {
    const { size } = (await ledger.currentHead()).tree;
    const isBusy = activity.isBusy();
    const started = performance.now();
    const behind = size - ((await advanceProjections(ledger, isBusy ? BUSY.batch : undefined)) ?? size);
    const worked = performance.now() - started;
    if (behind <= 0) await rest(IDLE_MS);
    return giveWay(
      behind > FAR_BEHIND.records ? worked * FAR_BEHIND.rest : Math.max(BUSY.leastRestMs, worked * BUSY.rest),
    );
  }

  async function run(): Promise<void> {
    await rest(IDLE_MS);
    while (!signal.aborted) {
      await projectOnce().catch((error: unknown) => {
        log("warn", "projections_failed", errorFields(error));
        return rest(LONGEST_REST_MS);
      });
    }
  }

  const running = run();
  return () => {
    stopping.abort();
    activity.stop();
    return running;
  };
}
