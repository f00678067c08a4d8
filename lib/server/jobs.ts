import type { Ledger } from "../ledger/ledger.ts";
import { sweepWaitingSpans } from "../services/spans/judge-waiting.ts";
import { logJudgingFailure } from "./api/trace-route.ts";
import { followLedger } from "./follow-ledger.ts";
import type { Runtime } from "./runtime.ts";
import { submitToWitnesses } from "./witness/job.ts";

/** Background work. It starts once there is a ledger, and gives the function that stops it. */
export type Job = (runtime: Runtime & { ledger: Ledger }) => () => Promise<void> | void;

export const JOBS: Job[] = [
  // One line for each job.
  ({ ledger, settings }) => submitToWitnesses(ledger, settings.witnesses ?? []),
  followLedger,
  ({ ledger }) => sweepWaitingSpans(ledger, { onError: logJudgingFailure }),
];
