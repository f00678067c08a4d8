import { PersistentMap } from "../records/persistent.ts";
import type { RetractionRecord, StandingRecord } from "../records/record.ts";
import type { StandingTerms } from "../records/standing.ts";
import type { Signer } from "./answerers.ts";

/** An exception that was ratified with terms. */
export interface StandingApproval {
  motion: StandingRecord["motion"];
  /** The listed agent that it belongs to. */
  agent: string;
  /** The narrowest that its signers gave. */
  terms: StandingTerms;
  signers: Signer[];
  /** The record from which it holds. */
  index: number;
  time: string;
  retraction?: RetractionRecord;
}

/** A chain's standing approvals. A step reads only those for its own agent, project and phrase. */
export interface StandingApprovals {
  byId: PersistentMap<StandingApproval>;
  /** The ids of those that had not expired when the latest of the kind was given. */
  byKind: PersistentMap<readonly string[]>;
}

export const NO_APPROVALS: StandingApprovals = { byId: PersistentMap.empty(), byKind: PersistentMap.empty() };

export interface Kind {
  agent: string;
  similar: string;
  project?: string;
}

function keyOf({ agent, similar, project }: Kind): string {
  return JSON.stringify([agent, project, similar]);
}

/** The earliest first. */
export function approvalsOfKind({ byId, byKind }: StandingApprovals, kind: Kind): StandingApproval[] {
  return byKind.get(keyOf(kind))?.map((id) => byId.get(id)!) ?? [];
}

export function withApproval(all: StandingApprovals, approval: StandingApproval): StandingApprovals {
  const kind = { agent: approval.agent, ...approval.terms };
  const earlier = approvalsOfKind(all, kind).filter((one) => !one.retraction && one.terms.until > approval.time);
  const ids = [...earlier, approval].map(({ motion }) => motion.id);
  return { byId: all.byId.with(approval.motion.id, approval), byKind: all.byKind.with(keyOf(kind), ids) };
}

export function withRetraction(all: StandingApprovals, retraction: RetractionRecord): StandingApprovals {
  const approval = all.byId.get(retraction.motion);
  return approval ? { ...all, byId: all.byId.with(retraction.motion, { ...approval, retraction }) } : all;
}
