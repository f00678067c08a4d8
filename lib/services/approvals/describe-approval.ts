import { coverageOf } from "../../authoring/standing-coverage.ts";
import { requestOf } from "../../core/governance/exception-tally.ts";
import { END_CLAUSES, type StandingEnd } from "../../core/governance/standing-end.ts";
import type { StandingApproval } from "../../core/governance/standing-index.ts";
import { mayRetract } from "../../core/governance/standing.ts";
import type { Governance } from "../../core/governance/state.ts";
import { defined } from "../../core/records/json.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import { type ExceptionLapse, LAPSE_CLAUSES } from "../../core/transitions/exception-lapse.ts";
import type { UseCount } from "../../ledger/read/standing-rows.ts";
import { nameAt } from "../people/names.ts";

interface Named {
  id: string;
  name: string;
}

export interface ApprovalRow {
  /** Its exception's. */
  id: string;
  /** The record that gave it. */
  index: number;
  time: string;
  /** The listed agent, and the person who owned it. */
  agent: string;
  owner?: string;
  /** Where it was asked for. */
  trajectory: string;
  terms: StandingTerms;
  coverage: string[];
  givenBy: Named[];
  /** The steps that it has admitted. The action that was asked about spends the exception itself, and is not one. */
  uses: number;
  lastUsed?: string;
  /** Absent while it holds. `why` is a clause, and `by` and `time` are for one that was taken back. */
  ended?: { cause: StandingEnd | ExceptionLapse; why: string; by?: Named; time?: string };
  /** Whether the person who looks may take it back now. */
  mayRetract: boolean;
}

export interface ApprovalState {
  governance: Governance;
  now: number;
  end: StandingEnd | ExceptionLapse | undefined;
  uses: UseCount | undefined;
  viewer?: string;
}

export function approvalRow(approval: StandingApproval, state: ApprovalState): ApprovalRow {
  const { motion, agent, terms, signers, index, time, retraction } = approval;
  const { governance, now, end, uses, viewer } = state;
  const { owner, trajectory } = requestOf(motion);
  const named = (id: string, at: number): Named => ({ id, name: nameAt(governance, id, at) });
  const by = retraction && { by: named(retraction.person, retraction.index), time: retraction.time };
  return defined({
    id: motion.id,
    index,
    time,
    agent,
    owner,
    trajectory,
    terms,
    coverage: coverageOf(motion, terms),
    givenBy: signers.map(({ authority }) => named(authority, index)),
    uses: uses?.count ?? 0,
    lastUsed: uses && new Date(uses.last).toISOString(),
    ended: end && { cause: end, why: { ...LAPSE_CLAUSES, ...END_CLAUSES }[end], ...by },
    mayRetract: !end && viewer !== undefined && mayRetract(approval, governance.policy, viewer, now),
  });
}
