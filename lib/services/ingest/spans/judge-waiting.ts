import type { Ledger } from "../../../ledger/ledger.ts";
import { PersistentSet } from "../../../core/records/persistent.ts";
import { judgeSpans } from "./judge-spans.ts";
import {
  type Claim,
  claimTraces,
  deleteSpansOf,
  expireOutlines,
  loadReadySpans,
  releaseTrace,
} from "../../../ledger/tables/spans.ts";

const PATIENCE = 30_000;
const SWEEP_EVERY = 1000;
const SWEEPS_BETWEEN_EXPIRIES = 600;

export interface Judging {
  /** Hears why a trace could not be judged. Its spans stay, and are tried again when their lease ends. */
  onError: (error: unknown) => void;
  /** How long a span waits for its parent, in milliseconds. */
  patience?: number;
  /** Only these trajectories. */
  trajectories?: string[];
  /** Ends the work after the traces in hand. */
  signal?: AbortSignal;
}

/** Judges every stored span that is due. It never rejects. */
export async function judgeWaiting(ledger: Ledger, judging: Judging): Promise<void> {
  const { onError, patience = PATIENCE, trajectories, signal } = judging;
  try {
    while (!signal?.aborted && ledger.halts.length === 0) {
      const claims = await claimTraces(ledger.database, { patience, trajectories });
      if (claims.length === 0) return;
      await Promise.all(claims.map((claim) => judgeClaim(ledger, claim).catch(onError)));
      // Later news of a trace is its own request's to judge, or else the sweep's.
      if (trajectories && claims.length >= trajectories.length) return;
    }
  } catch (error) {
    onError(error);
  }
}

/** Looks every second for traces that fell quiet, or that another process left behind. Gives a function that stops it. */
export function sweepWaitingSpans(ledger: Ledger, judging: Pick<Judging, "onError" | "patience">): () => Promise<void> {
  const stopping = new AbortController();
  let running: Promise<void> | undefined;
  let sweeps = 0;
  let swept = PersistentSet.empty;

  async function sweep(): Promise<void> {
    await judgeWaiting(ledger, { ...judging, signal: stopping.signal });
    if (sweeps++ % SWEEPS_BETWEEN_EXPIRIES === 0) await expireOutlines(ledger.database);
    // None counts as swept at first, so an erasure that a crash interrupted is finished after the restart.
    const { erased } = (await ledger.currentHead()).governance.revocations;
    if (erased.size > swept.size)
      await deleteSpansOf(
        ledger.database,
        [...erased].filter((id) => !swept.has(id)),
      );
    swept = erased;
  }

  const timer = setInterval(
    () =>
      (running ??= sweep()
        .catch(judging.onError)
        .finally(() => (running = undefined))),
    SWEEP_EVERY,
  ).unref();
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await running;
  };
}

async function judgeClaim(ledger: Ledger, claim: Claim): Promise<void> {
  const spans = await loadReadySpans(ledger.database, claim);
  if (spans.length > 0) await judgeSpans(ledger, { trajectory: claim.trajectory, caller: claim.caller, spans });
  await releaseTrace(ledger.database, claim, spans);
}
