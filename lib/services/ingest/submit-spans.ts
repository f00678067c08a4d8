import { isErased } from "../../core/checks/lapse.ts";
import type { AgentSpan } from "../../importers/otlp/agent-span.ts";
import { haltedBy } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";
import {
  type Claim,
  claimTraces,
  deleteSpansOf,
  expireOutlines,
  loadOutlines,
  loadReadySpans,
  releaseTrace,
  saveOutlines,
  storeSpans,
} from "../../ledger/tables/spans.ts";
import { PersistentSet } from "../../core/records/persistent.ts";
import type { KnownStep, TraceContext } from "../../importers/otlp/grants.ts";
import { traceSteps } from "../../importers/otlp/trace-steps.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type Observed, submitObserved } from "./submit-observed.ts";

/**
 * Stores the spans, then judges those that wait for no parent. It rejects only if they were not stored.
 * After that, a failure or a crash leaves them to the sweep.
 */
export async function submitSpans(
  ledger: Ledger,
  { credential, spans, onError }: { credential: Credential; spans: AgentSpan[] } & Pick<JudgeOptions, "onError">,
): Promise<void> {
  const [halt] = await ledger.currentHalts();
  assertCredential(ledger.head.governance, credential);
  if (halt) throw haltedBy(halt);
  if (spans.length === 0) return;
  const trajectories = await storeSpans(ledger, credential.agent, spans);
  if (trajectories.length > 0) await judgeWaiting(ledger, { trajectories, onError });
}

const PARENT_WAIT_MS = 30_000;
const SWEEP_EVERY_MS = 1000;
const SWEEPS_BETWEEN_EXPIRIES = 600;

interface JudgeOptions {
  /** Hears why a trace could not be judged. Its spans stay, and are tried again when their lease ends. */
  onError: (error: unknown) => void;
  /** How long a span waits for its parent, in milliseconds. */
  patience?: number;
  /** Only these trajectories. */
  trajectories?: string[];
  /** Ends the work after the traces that are being judged. */
  signal?: AbortSignal;
}

/** Judges every stored span that is due. It never rejects. */
export async function judgeWaiting(ledger: Ledger, options: JudgeOptions): Promise<void> {
  const max = ledger.head.governance.policy.retention?.max;
  const longest = Math.min(PARENT_WAIT_MS, max === undefined ? Infinity : durationToMilliseconds(max));
  const { onError, patience = longest, trajectories, signal } = options;
  try {
    while (!signal?.aborted && ledger.halts.length === 0) {
      const claims = await claimTraces(ledger.database, { patience, trajectories });
      if (claims.length === 0) return;
      await Promise.all(claims.map((claim) => judgeClaim(ledger, claim).catch(onError)));
      // Spans that arrive later are judged by their own request, or else by the sweep.
      if (trajectories && claims.length >= trajectories.length) return;
    }
  } catch (error) {
    onError(error);
  }
}

/** Looks every second for traces that fell quiet, or that another process left behind. Gives a function that stops it. */
export function sweepWaitingSpans(
  ledger: Ledger,
  options: Pick<JudgeOptions, "onError" | "patience">,
): () => Promise<void> {
  const stopping = new AbortController();
  let running: Promise<void> | undefined;
  let sweeps = 0;
  let swept = PersistentSet.empty;

  async function sweep(): Promise<void> {
    await judgeWaiting(ledger, { ...options, signal: stopping.signal });
    if (sweeps++ % SWEEPS_BETWEEN_EXPIRIES === 0) await expireOutlines(ledger.database);
    // None counts as swept at first, so an erasure that a crash interrupted is finished after the restart.
    const { erased } = (await ledger.currentHead()).governance.revocations;
    const unswept = erased.size > swept.size ? [...erased].filter((id) => !swept.has(id)) : [];
    if (unswept.length > 0) await deleteSpansOf(ledger.database, unswept);
    swept = erased;
  }

  const timer = setInterval(() => {
    running ??= sweep()
      .catch(options.onError)
      .finally(() => (running = undefined));
  }, SWEEP_EVERY_MS).unref();
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await running;
  };
}

async function judgeClaim(ledger: Ledger, claim: Claim): Promise<void> {
  const { ids, spans } = await loadReadySpans(ledger.vault, claim);
  if (spans.length > 0) await judgeSpans(ledger, { trajectory: claim.trajectory, caller: claim.caller, spans });
  await releaseTrace(ledger.database, claim, ids);
}

interface TraceSpans {
  trajectory: string;
  /** The token's agent. Without one, the spans are imported. */
  caller?: string;
  spans: AgentSpan[];
}

/**
 * Records the steps that some spans of one trace add to it. After a crash it can be run again on the same spans:
 * the steps are committed before the outlines, and their ids say that they are there.
 */
export async function judgeSpans(ledger: Ledger, { trajectory, caller, spans }: TraceSpans): Promise<Observed> {
  const [context, outlines] = await Promise.all([
    contextOf(ledger, trajectory),
    loadOutlines(ledger.vault, trajectory),
  ]);
  if (!context) {
    await deleteSpansOf(ledger.database, [trajectory]);
    return { isNewTrajectory: false, records: [], skipped: 0 };
  }
  const source = caller === undefined ? "import" : "spans";

  async function submit(known: TraceContext, earlier: AgentSpan[], fresh: AgentSpan[]): Promise<Observed> {
    const steps = traceSteps([...earlier, ...fresh], { ...known, caller });
    const observed = await submitObserved(ledger, { source, caller, steps, onConflict: "skip" });
    await saveOutlines(ledger, trajectory, fresh);
    return observed;
  }

  try {
    return await submit(context, outlines, spans);
  } catch (error) {
    if (!isHoldfastError(error, "invalid")) throw error;
    // The ledger refuses an id that holds a labelled value or the subject. Deeds matter more than the agents' names.
    return submit(context, outlines.map(withoutNames), spans.map(withoutNames));
  }
}

/** Undefined for an erased trajectory, whose content must not come back. */
function contextOf(ledger: Ledger, trajectory: string): Promise<TraceContext | undefined> {
  return ledger.transact(async (attempt) => {
    const { trajectory: folded } = await attempt.lock(trajectory);
    const { policy } = attempt.governance;
    if (isErased(attempt.governance, folded)) return undefined;
    const known = new Map([...folded.steps].map(([id, step]) => [id, knownStep(step)]));
    return { trajectory, known, cites: Object.values(policy.rules ?? {}).some(({ needs }) => needs !== undefined) };
  });
}

function knownStep(step: StepRecord): KnownStep {
  const { agent, grant, terms, effect } = step;
  const to = effect.type === "delegate" ? terms?.to : undefined;
  return { agent, grant, to, isEvidence: effect.type === "result" && isAdmitted(step) };
}

function withoutNames(span: AgentSpan): AgentSpan {
  return { ...span, service: undefined, agent: undefined, title: undefined, sender: undefined, starts: undefined };
}
