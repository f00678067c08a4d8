import type { AgentSpan } from "../../../importers/otlp/agent-span.ts";
import type { KnownStep, TraceContext } from "../../../importers/otlp/grants.ts";
import { traceSteps } from "../../../importers/otlp/trace-steps.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { isAdmitted } from "../../../core/records/decision.ts";
import { isHoldfastError } from "../../../core/records/errors.ts";
import type { StepRecord } from "../../../core/records/record.ts";
import { type Observed, submitObserved } from "../submit-observed.ts";
import { loadOutlines, saveOutlines } from "../../../ledger/tables/spans.ts";

export interface TraceSpans {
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
    loadOutlines(ledger.database, trajectory),
  ]);
  if (!context) return { isNewTrajectory: false, records: [], skipped: 0 };
  const source = caller === undefined ? "import" : "spans";

  async function submit(known: TraceContext, earlier: AgentSpan[], fresh: AgentSpan[]): Promise<Observed> {
    const steps = traceSteps([...earlier, ...fresh], { ...known, caller });
    const observed = await submitObserved(ledger, { source, caller, steps, onConflict: "skip" });
    await saveOutlines(ledger.database, trajectory, fresh);
    return observed;
  }

  try {
    return await submit(context, outlines, spans);
  } catch (error) {
    if (!isHoldfastError(error, "invalid")) throw error;
    // The ledger refuses an id that holds a labelled value. What the agents did matters more than their names.
    return submit(context, outlines.map(withoutNames), spans.map(withoutNames));
  }
}

/** Undefined for an erased trajectory, whose content must not come back. */
function contextOf(ledger: Ledger, trajectory: string): Promise<TraceContext | undefined> {
  return ledger.transact(async (attempt) => {
    const { steps } = (await attempt.lock(trajectory)).trajectory;
    const { policy, revocations } = attempt.governance;
    if (revocations.erased.has(trajectory)) return undefined;
    const known = new Map([...steps].map(([id, step]) => [id, knownStep(step)]));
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
