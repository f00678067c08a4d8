import type { Verdict } from "../../../core/records/decision.ts";
import type { EnrolledView } from "../../enrolment/view-enrolled.ts";
import type { Credited } from "../../people/names.ts";
import type { ExceptionBody, MotionBody, MotionStatus, Proposer, VoteChoice } from "../../../core/records/motion.ts";
import type { Ratification, Retention, RuleKind } from "../../../core/records/policy.ts";
import type { Disposition } from "../../../core/records/record.ts";
import type { Bounds, Period } from "../../../core/verify/bundle.ts";
import type { Verification } from "../../../core/verify/result.ts";
import type { HoldView } from "../../retention/view-holds.ts";
import type { LookupRow } from "../../subjects/list-lookups.ts";
import type { ExportRow } from "../list-exports.ts";
import type { InvitationRow } from "../../admin/record-invitation.ts";

/** A table's first rows, and how many it has in all. */
export interface Listed<Row> {
  rows: Row[];
  total: number;
}

export interface VersionRow {
  version: number;
  time: string;
  /** Absent for the founding policy, on which nobody voted. */
  motion?: string;
  ratifiedBy: string[];
}

/** One wording of one rule, from the version that brought it in. */
export interface RuleRow extends VersionRow {
  id: string;
  text: string;
  logic: string;
  kind: RuleKind | "permit";
  /** When it was changed, removed or lapsed, if that was within the period. */
  ended?: string;
}

/** Realised violations with the same agent, cause and disposition. */
export interface ViolationRow {
  agent: string;
  verdict: Verdict;
  failed: string[];
  rules: string[];
  count: number;
  first: string;
  last: string;
  /** The first few records. */
  indexes: number[];
  settled?: { disposition: Disposition; person?: string; time: string; note: string } & Credited;
}

export interface MotionRow {
  id: string;
  /** An amendment's patch is left out, and the sections that it changes are named. */
  body:
    | Exclude<MotionBody, { kind: "amendment" | "exception" }>
    | Pick<ExceptionBody, "kind" | "trajectory" | "step" | "agent">
    | { kind: "amendment"; sections: string[] };
  title: string;
  proposer: Proposer;
  /** An agent, or a person by the name that they had then. */
  by: string;
  time: string;
  /** As it stands when the report is made. */
  status: MotionStatus;
  closed?: string;
  votes: { authority: string; by: string; vote: VoteChoice; time: string }[];
  /** For an exception that gave a standing approval: what that covers, and who took it back when. */
  standing?: { covers: string; retraction?: { person: string; time: string } };
}

export interface RevealRow extends Credited {
  index: number;
  time: string;
  person?: string;
  step: number;
  label: string;
  reason: string;
}

/** An agent that was enrolled at some moment of the period. */
export interface EnrolmentRow extends Pick<EnrolledView, "role" | "name" | "time" | "ended"> {
  agent: string;
  owner: string;
}

/** How many trajectories retention erased on one day in UTC. */
export interface ExpiryRow {
  day: string;
  count: number;
}

export interface ConfirmationRow {
  time: string;
  by: string;
  /** The last time before the jump. */
  since: string;
}

export type Settlements = Record<Disposition | "unsettled", number>;

/** Every figure is counted from the very records that `verification` checked. */
export interface Report {
  period: Period & Bounds;
  made: string;
  /** Of the policy at the period's end. Absent if the ledger was founded later. */
  policy?: {
    name?: string;
    ratification: Ratification;
    authorities: string[];
    roles: string[];
    labels: string[];
    retention: Retention;
  };
  versions: Listed<VersionRow>;
  rules: Listed<RuleRow>;
  trajectories: number;
  verdicts: Record<Verdict, { enforced: number; observed: number }>;
  /** Of the steps that `verdicts` counts, those that their agent signed. */
  signedSteps: number;
  forks: number;
  settlements: { realised: Settlements; prevented: Settlements };
  violations: Listed<ViolationRow>;
  motions: Listed<MotionRow>;
  stops: Listed<MotionRow>;
  reveals: Listed<RevealRow>;
  exports: Listed<ExportRow>;
  invitations: Listed<InvitationRow>;
  enrolments: Listed<EnrolmentRow>;
  expiries: Listed<ExpiryRow>;
  holds: Listed<HoldView>;
  confirmations: Listed<ConfirmationRow>;
  /** Without their reasons, which only those who may look up a subject read. */
  lookups: Listed<LookupRow>;
  /** Somebody with teams gets only the result, since its counts and failures are of every team's records. */
  verification: Verification | Pick<Verification, "ok">;
}
