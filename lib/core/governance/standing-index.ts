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

/** The latest approval of one kind, and those before it. */
interface Given {
  id: string;
  /** From then on, this one and all earlier ones have expired. */
  until: number;
  earlier?: Given;
}

/** A chain's standing approvals. A step reads only those for its own agent, project and phrase. */
export interface StandingApprovals {
  byId: PersistentMap<StandingApproval>;
  byKind: PersistentMap<Given>;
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

/** At least those that have not expired, the latest first. */
export function* approvalsOfKind(
  { byId, byKind }: StandingApprovals,
  kind: Kind,
  now: number,
): Iterable<StandingApproval> {
  for (let next = byKind.get(keyOf(kind)); next && next.until > now; next = next.earlier) yield byId.get(next.id)!;
}

export function withApproval({ byId, byKind }: StandingApprovals, approval: StandingApproval): StandingApprovals {
  const { motion, agent, terms } = approval;
  const key = keyOf({ agent, ...terms });
  const earlier = byKind.get(key);
  const until = Math.max(Date.parse(terms.until), earlier?.until ?? 0);
  return { byId: byId.with(motion.id, approval), byKind: byKind.with(key, { id: motion.id, until, earlier }) };
}

export function withRetraction(all: StandingApprovals, retraction: RetractionRecord): StandingApprovals {
  const approval = all.byId.get(retraction.motion);
  return approval ? { ...all, byId: all.byId.with(retraction.motion, { ...approval, retraction }) } : all;
}
