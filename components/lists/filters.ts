import { CHECKS, VERDICTS } from "@/lib/core/records/decision.ts";
import { DRIFT_MODES } from "@/lib/core/records/policy.ts";
import { CHANNEL_NAMES } from "./words.ts";

export interface Filter {
  /** Its parameter in the URL. */
  name: string;
  label: string;
  /** Values and their words. Without them, the choices come from the server, or there are none. */
  options?: Record<string, string>;
  /** `more` is behind a button until it is set, and `link` is set only by following a link. */
  tier?: "more" | "link";
}

function capitalised(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value[0]!.toUpperCase() + value.slice(1)]));
}

const AGENT: Filter = { name: "agent", label: "Agent" };
const DRIFT: Filter = { name: "drift", label: "Drift", options: capitalised(DRIFT_MODES) };

export const STEP_FILTERS: Filter[] = [
  AGENT,
  { name: "verdict", label: "Verdict", options: capitalised(VERDICTS) },
  { name: "rule", label: "Rule" },
  DRIFT,
  { name: "label", label: "Label" },
  { name: "outcome", label: "Outcome", options: capitalised(["prevented", "realised"]), tier: "more" },
  { name: "enforced", label: "Mode", options: { true: "Enforced", false: "Observed" }, tier: "more" },
  { name: "failed", label: "Failed check", options: capitalised(CHECKS), tier: "more" },
  { name: "channel", label: "Channel", options: CHANNEL_NAMES, tier: "more" },
  { name: "exposure", label: "Exposure", options: { answer: "To the user", internal: "Elsewhere" }, tier: "more" },
  {
    name: "review",
    label: "Review",
    options: {
      ...capitalised(["open", "recovered"]),
      decided: "Decided by vote",
      withdrawn: "Withdrawn by its agent",
      correct_block: "Correct block or confirmed violation",
      false_alarm: "False alarm",
      incident: "Incident",
    },
    tier: "more",
  },
  { name: "caller", label: "Under the credential of", tier: "link" },
  { name: "trajectory", label: "Trajectory", tier: "link" },
  { name: "group", label: "Review group", tier: "link" },
  { name: "settled", label: "Settled by record", tier: "link" },
];

export const TRAJECTORY_FILTERS: Filter[] = [
  { name: "person", label: "Person" },
  { name: "project", label: "Project" },
  AGENT,
  {
    name: "finding",
    label: "Finding",
    options: {
      realised: "Realised violation",
      prevented: "Prevented violation",
      exposed: "Exposure",
      unseen: "Exposure outside answers only",
      forked: "Forked chain",
      clean: "None",
    },
  },
  DRIFT,
  {
    name: "status",
    label: "Status",
    options: { open: "In progress or idle", ended: "Ended", succeeded: "Succeeded", failed: "Failed" },
  },
  { name: "group", label: "Group", tier: "link" },
];

/** A time in the URL, in milliseconds. A bare date as `to` includes that day. */
export function timeOf(value: string, end: "from" | "to"): number {
  const intoDay = end === "to" && /^\d{4}-\d\d-\d\d$/.test(value) ? 86_400_000 : 0;
  return /^\d+$/.test(value) ? Number(value) : Date.parse(value) + intoDay;
}

/** The same as a `datetime-local` field holds it, in the reader's zone. */
export function localInputOf(value: string | undefined, end: "from" | "to"): string {
  const time = new Date(timeOf(value ?? "", end));
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
