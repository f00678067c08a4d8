import { requestOf } from "../../core/governance/exception-tally.ts";
import { DAY } from "../../core/governance/motion-index.ts";
import { standingEnd } from "../../core/governance/standing-end.ts";
import {
  NO_APPROVALS,
  type StandingApproval,
  withApproval,
  withRetraction,
} from "../../core/governance/standing-index.ts";
import { approvalFrom } from "../../core/governance/standing.ts";
import { LONGEST_STANDING_DAYS } from "../../core/records/standing.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { lapsesOf } from "../../ledger/projections/queries/exceptions.ts";
import { countUses, TRAJECTORY_APPROVALS } from "../../ledger/read/standing-rows.ts";
import { unseal } from "../../ledger/read/store.ts";
import { maskedApproval } from "../privacy/mask-request.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { type ApprovalRow, approvalRow } from "./describe-approval.ts";

const PAGE = 100;

export interface ApprovalQuestion {
  viewer?: string;
  /** Lists those that are over instead: all for a project, and last week's for a trajectory. */
  ended?: boolean;
  agent?: string;
  /** The person whose agents they are for. */
  owner?: string;
  before?: number;
}

export interface ApprovalList {
  approvals: ApprovalRow[];
  /** How many there are on all pages. */
  total: number;
  /** The `before` of the next page. */
  older?: number;
}

/** Those that are not older than the longest that one can last. No trajectory is folded for it. */
async function ofTrajectories(ledger: Ledger): Promise<StandingApproval[]> {
  const since = ledger.now - LONGEST_STANDING_DAYS.trajectory * DAY;
  let all = NO_APPROVALS;
  for (const { record } of (await ledger.store.rows({ key: TRAJECTORY_APPROVALS, since })).map(unseal)) {
    if (record.kind === "standing") all = withApproval(all, approvalFrom(record));
    if (record.kind === "retraction") all = withRetraction(all, record);
  }
  return [...all.byId.values()];
}

/** The standing approvals in force, newest first. */
export async function listApprovals(ledger: Ledger, question: ApprovalQuestion = {}): Promise<ApprovalList> {
  const { viewer, ended = false, agent, owner, before = Infinity } = question;
  await caughtUp(ledger);
  const narrow = await ofTrajectories(ledger);
  const lapses = await lapsesOf(
    ledger,
    narrow.map(({ motion }) => motion.id),
  );
  const { governance } = await ledger.currentHead();
  const { now } = ledger;
  const found = [...governance.standing.byId.values(), ...narrow]
    .filter(
      (one) => (agent ?? one.agent) === one.agent && (owner === undefined || requestOf(one.motion).owner === owner),
    )
    // Whoever gave one must be able to find it, to take it back.
    .filter((one) => sees(ledger.sight, one) || one.signers.some(({ authority }) => authority === viewer))
    .map((approval) => ({ approval, end: standingEnd(approval, governance, now) ?? lapses.get(approval.motion.id) }))
    .filter(({ end }) => ended === (end !== undefined))
    .sort((first, second) => second.approval.index - first.approval.index);
  const left = found.filter(({ approval }) => approval.index < before);
  const page = left.slice(0, PAGE);
  const uses = await countUses(
    ledger.database,
    page.map(({ approval }) => approval.motion.id),
  );
  const approvals: ApprovalRow[] = [];
  for (const { approval, end } of page) {
    const shown = await maskedApproval(ledger, approval);
    approvals.push(approvalRow(shown, { governance, now, end, viewer, uses: uses.get(approval.motion.id) }));
  }
  return {
    approvals,
    total: found.length,
    older: left.length > PAGE ? page.at(-1)!.approval.index : undefined,
  };
}
