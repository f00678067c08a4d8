import type { Ledger } from "../ledger/ledger.ts";
import { sweepWaitingSpans } from "../services/spans/judge-waiting.ts";
import { logJudgingFailure } from "./api/trace-route.ts";
import { followLedger } from "./follow-ledger.ts";
import { keepLatestCheckpoint } from "./keep-checkpoint.ts";
import { logOutages } from "./log-outages.ts";
import type { Metrics } from "./metrics.ts";
import type { Runtime } from "./runtime.ts";
import { submitToWitnesses } from "./witness/job.ts";
import { sendWebhooks } from "./webhooks/job.ts";
import type { Endpoint } from "./webhooks/settings.ts";
import { verifyInBackground } from "./verification.ts";

/** Background work. It starts once there is a ledger, and gives the function that stops it. */
export type Job = (
  runtime: Runtime & { ledger: Ledger; metrics: Metrics; webhooks: Endpoint[] },
) => () => Promise<void> | void;

export const JOBS: Job[] = [
  // One line for each job.
  ({ ledger, settings }) => submitToWitnesses(ledger, settings.witnesses ?? []),
  ({ ledger, metrics }) => metrics.follow(ledger),
  ({ ledger }) => logOutages(ledger),
  ({ ledger }) => keepLatestCheckpoint(ledger),
  ({ ledger, metrics, webhooks, settings }) =>
    sendWebhooks(webhooks, { ledger, metrics, publicUrl: settings.publicUrl }),
  followLedger,
  verifyInBackground,
  ({ ledger }) => sweepWaitingSpans(ledger, { onError: logJudgingFailure }),
];
