import type { FindingCode } from "../records/decision.ts";
import type { StopTarget } from "../records/motion.ts";
import { linksOf } from "./grants.ts";
import type { Grant, InForce, Revocations, TrajectoryState } from "./state.ts";

export interface Lapse {
  code: FindingCode;
  grant?: string;
}

export interface LapseQuestion {
  revocations: Revocations;
  now: number;
  /** False for steps that spend no use, and so need none left. */
  needsUse: boolean;
}

/** By a motion or by retention. */
export function isErased(
  { revocations }: Pick<InForce, "revocations">,
  { id, expiry }: Pick<TrajectoryState, "id" | "expiry">,
): boolean {
  return expiry !== undefined || revocations.erased.has(id);
}

export function grantKey(trajectory: string, grant: string): string {
  return `${trajectory} ${grant}`;
}

export function targetKey(target: StopTarget): string {
  if ("all" in target) return "all";
  return "agent" in target ? `agent ${target.agent}` : `grant ${grantKey(target.trajectory, target.grant)}`;
}

export function isSuspended({ suspended }: Revocations, agent: string): boolean {
  return suspended.size > 0 && (suspended.has(targetKey({ all: true })) || suspended.has(targetKey({ agent })));
}

export function agentLapse(revocations: Revocations, agent: string | undefined): FindingCode | undefined {
  if (agent === undefined) return undefined;
  if (revocations.agents.has(agent)) return "revoked";
  return isSuspended(revocations, agent) ? "suspended" : undefined;
}

export function hasEnded({ endsAt }: Revocations, agent: string | undefined, now: number): boolean {
  return agent !== undefined && endsAt.size > 0 && now >= (endsAt.get(agent) ?? Infinity);
}

function isRevoked(revocations: Revocations, link: Grant): boolean {
  if (link.index < revocations.allBefore) return true;
  if (link.index < (revocations.grantsBefore.get(link.holder) ?? 0)) return true;
  if (link.standIn !== undefined && link.index < (revocations.grantsBefore.get(link.standIn) ?? 0)) return true;
  return revocations.grants.size > 0 && revocations.grants.has(grantKey(link.trajectory, link.id));
}

function isLinkSuspended({ suspended }: Revocations, { trajectory, id: grant }: Grant): boolean {
  return suspended.size > 0 && suspended.has(targetKey({ trajectory, grant }));
}

function linkLapse(link: Grant, { revocations, now, needsUse }: LapseQuestion): FindingCode | undefined {
  if (isRevoked(revocations, link)) return "revoked";
  if (hasEnded(revocations, link.holder, now) || hasEnded(revocations, link.standIn, now)) return "revoked";
  if (isLinkSuspended(revocations, link)) return "suspended";
  const ofHolder = agentLapse(revocations, link.holder) ?? agentLapse(revocations, link.standIn);
  if (ofHolder) return ofHolder;
  if (link.expires <= now) return "expired";
  if (needsUse && link.usesLeft <= 0) return "used_up";
  return link.ended ? "ended" : undefined;
}

/** Why a grant is not live, at the nearest link that is not. */
export function lapseOf(grant: Grant, question: LapseQuestion): Lapse | undefined {
  if (grant.isErased || question.revocations.erased.has(grant.trajectory)) return { code: "erased" };
  for (const link of linksOf(grant)) {
    const code = linkLapse(link, question);
    if (code) return { code, grant: link.id };
  }
  return undefined;
}
