import type { Ledger } from "../ledger/ledger.ts";
import { sweepWaitingSpans } from "../services/ingest/submit-spans.ts";
import { logJudgingFailure } from "./api/trace-route.ts";
import { runProjector } from "./run-projector.ts";
import { runRetention } from "./run-retention.ts";
import { keepLatestCheckpoint } from "./keep-checkpoint.ts";
import { logOutages } from "./log-outages.ts";
import type { Metrics } from "./metrics.ts";
import type { Runtime } from "./runtime.ts";
import { submitToWitnesses } from "./witness/job.ts";
import { sendWebhooks } from "./webhooks/job.ts";
import type { Endpoint } from "./webhooks/settings.ts";
import { verifyInBackground } from "./verification.ts";

export type Stop = () => Promise<void> | void;

/** Background work. It starts once there is a ledger, and gives the function that stops it. */
export type Job = (runtime: Runtime & { ledger: Ledger; metrics: Metrics; webhooks: Endpoint[] }) => Stop;

export const JOBS: Job[] = [
  // One line for each job.
  ({ ledger, settings }): Stop => submitToWitnesses(ledger, settings.witnesses ?? []),
  ({ ledger, metrics }): Stop => metrics.follow(ledger),
  ({ ledger }): Stop => logOutages(ledger),
  ({ ledger }): Stop => keepLatestCheckpoint(ledger),
  ({ ledger, metrics, webhooks, settings }): Stop =>
    sendWebhooks(webhooks, { ledger, metrics, publicUrl: settings.publicUrl }),
  runProjector,
  verifyInBackground,
  runRetention,
  ({ ledger }): Stop => sweepWaitingSpans(ledger, { onError: logJudgingFailure }),
];
