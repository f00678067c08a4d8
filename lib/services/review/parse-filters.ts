import { z } from "zod";
import { PERIODS } from "../../ledger/projections/counters.ts";
import { OUTCOMES } from "../../ledger/projections/step-tags.ts";
import { TRAJECTORY_STATUSES } from "../../ledger/projections/status.ts";
import { TRAJECTORY_FINDINGS } from "../../ledger/projections/summary.ts";
import { CHANNELS } from "../../drift/channels.ts";
import { CHECKS, VERDICTS } from "../../core/records/decision.ts";
import { DRIFT_MODES } from "../../core/records/policy.ts";
import { DISPOSITIONS } from "../../core/records/record.ts";

const name = z.string().max(200);
const index = z
  .string()
  .regex(/^\d{1,15}$/, "This must be a record's index.")
  .transform(Number);

/** A bare date is a day of UTC, and `intoDay` says which end of it is meant. */
function time(intoDay: number): z.ZodType<number, string> {
  return z.union(
    [
      z.iso.date().transform((day) => Date.parse(day) + intoDay),
      z.iso.datetime({ offset: true }).transform(Date.parse),
      index,
    ],
    "Write a time as 2026-01-31 or 2026-01-31T09:00:00Z.",
  );
}

const shared = {
  before: index,
  from: time(0),
  to: time(PERIODS.day),
  agent: name,
  drift: z.enum(DRIFT_MODES),
  group: name,
  q: z.string().max(2000),
};

/** The URL parameters of `/steps`. */
export const stepQuerySchema = z
  .object({
    ...shared,
    verdict: z.enum(VERDICTS),
    enforced: z.enum(["true", "false"]).transform((text) => text === "true"),
    outcome: z.enum(OUTCOMES),
    caller: name,
    rule: name,
    label: name,
    channel: z.enum(CHANNELS),
    failed: z.enum(CHECKS),
    exposure: z.enum(["answer", "internal"]),
    review: z.enum(["open", "recovered", "decided", "withdrawn", ...DISPOSITIONS]),
    settled: index,
    trajectory: name,
  })
  .partial();

/** The URL parameters of `/trajectories`. */
export const trajectoryQuerySchema = z
  .object({
    ...shared,
    finding: z.enum(TRAJECTORY_FINDINGS),
    status: z.enum(TRAJECTORY_STATUSES),
    person: name,
    project: z.string().max(512),
  })
  .partial();

export const pagingQuerySchema = z.object({ before: index.optional() });
