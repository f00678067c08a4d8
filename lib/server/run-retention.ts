import { isHoldfastError } from "../core/records/errors.ts";
import { followClock } from "../ledger/integrity/trusted-time.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { dropStraySpans } from "../services/retention/drop-stray-spans.ts";
import { expireDue } from "../services/retention/expire-due.ts";
import { errorFields, log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import { pause } from "./pause.ts";

const TICK_MS = 500;
const FOLLOW_EVERY_MS = 60_000;
/** While it is paused, so that it soon learns of a confirmation. */
const ASK_AGAIN_MS = 2000;
const AFTER_FAILURE_MS = 5000;
const RETRY_DAMAGED_MS = 3_600_000;
const LOG_EVERY_MS = 60_000;

/** Erases what is past the policy's `retention.max`. While nothing is due, it asks the database once a minute. */
export function runRetention({ ledger, metrics }: { ledger: Ledger; metrics: Metrics }): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  // Taken before any step can be dated by this server's clock.
  const first = ledger.head.time;
  let { holds, policy } = ledger.head.governance;
  let [after, next, retryAt, followedAt] = [-1, 0, Infinity, -Infinity];
  let isPaused = false;
  let unlogged = { erased: 0, damaged: 0 };
  let loggedAt = -Infinity;

  async function follow(now: number): Promise<void> {
    const wasPaused = isPaused;
    isPaused = !(await followClock(ledger, first));
    [followedAt, next] = [now, 0];
    const hasTerms = policy.retention?.max !== undefined;
    metrics.noteRetentionPause(isPaused && hasTerms);
    if (hasTerms && isPaused !== wasPaused)
      log(isPaused ? "warn" : "info", `retention_${isPaused ? "paused" : "resumed"}`);
    if (!isPaused) await dropStraySpans(ledger);
  }

  function report(): void {
    if (unlogged.erased + unlogged.damaged === 0) return;
    log(unlogged.damaged > 0 ? "warn" : "info", "retention_erased", unlogged);
    [unlogged, loggedAt] = [{ erased: 0, damaged: 0 }, performance.now()];
  }

  /** Gives how long to rest. */
  async function work(): Promise<number> {
    if (ledger.halts.length > 0) return TICK_MS;
    const { now, head } = ledger;
    // What was passed over may be free to go now.
    const hasChanged = holds !== head.governance.holds || policy !== head.governance.policy;
    if (hasChanged || now >= retryAt) [after, next, retryAt] = [-1, 0, Infinity];
    if (policy !== head.governance.policy) followedAt = -Infinity;
    ({ holds, policy } = head.governance);
    const interval = isPaused && policy.retention?.max ? ASK_AGAIN_MS : FOLLOW_EVERY_MS;
    if (Math.abs(now - followedAt) >= interval) await follow(now);
    if (performance.now() - loggedAt >= LOG_EVERY_MS) report();
    if (isPaused || now < next || !policy.retention?.max) return TICK_MS;

    const began = performance.now();
    const round = await expireDue(ledger, after);
    ({ after, next } = round);
    retryAt = Math.min(retryAt, round.again, round.damaged > 0 ? now + RETRY_DAMAGED_MS : Infinity);
    unlogged.erased += round.erased;
    unlogged.damaged += round.damaged;
    metrics.noteExpiries(round);
    // With a backlog it takes at most half of the time.
    return next <= ledger.now ? performance.now() - began : TICK_MS;
  }

  const running = (async (): Promise<void> => {
    let isFailing = false;
    while (!signal.aborted) {
      let rest = AFTER_FAILURE_MS;
      try {
        [rest, isFailing] = [await work(), false];
      } catch (error) {
        // An outage has its own line.
        const isExplained = ledger.halts.length > 0 || isHoldfastError(error, "unavailable");
        if (!isFailing && !isExplained) log("warn", "retention_failed", errorFields(error));
        isFailing = true;
      }
      await pause(rest, { signal, ref: false });
    }
    report();
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
