import { hasEnded } from "../../core/checks/lapse.ts";
import type { EndCause } from "../../core/checks/listed.ts";
import type { Governance } from "../../core/governance/state.ts";

/** An enrolled agent as a page shows it. */
export interface EnrolledView {
  person: string;
  role: string;
  name?: string;
  time: string;
  expires: string;
  hasExpired: boolean;
  ended?: { time: string; cause: EndCause };
  /** Its person has left, so a revocation of it keeps nobody from enrolling. */
  hasLeft?: true;
}

export function enrolledViewOf(governance: Governance, id: string, now: number): EnrolledView | undefined {
  const { enrolled, revocations } = governance;
  const agent = enrolled.get(id);
  if (!agent) return undefined;
  const { person, role, name, time, expires, hasLeft } = agent;
  // An end date that comes writes no record.
  const left = hasEnded(revocations, id, now) ? new Date(revocations.endsAt.get(id)!).toISOString() : undefined;
  const ended = agent.ended ?? (left === undefined ? undefined : { time: left, cause: "left" as const });
  return {
    person,
    role,
    name,
    time,
    expires: new Date(expires).toISOString(),
    hasExpired: now >= expires,
    ended,
    hasLeft,
  };
}
