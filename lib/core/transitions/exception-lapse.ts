import type { Governance, Motion } from "../governance/state.ts";
import { lapseOf, hasEnded } from "../checks/lapse.ts";
import type { Grant } from "../checks/state.ts";
import { isAdmitted } from "../records/decision.ts";
import { HoldfastError } from "../records/errors.ts";
import { durationToMilliseconds } from "../records/names.ts";
import { PersistentMap } from "../records/persistent.ts";
import type { MotionRecord, StepRecord } from "../records/record.ts";

/** Why the work that an exception was for is over, each with its words for people. */
export const LAPSE_CLAUSES = {
  erased: "its trajectory was erased",
  finished: "its trajectory has finished",
  agent_revoked: "its agent was revoked, or removed from the policy",
  recovered: "a recovery ended every grant made before it",
  grant_revoked: "its task's grant was revoked",
  grant_expired: "its task's grant has expired",
} as const;
export type ExceptionLapse = keyof typeof LAPSE_CLAUSES;

/** Who an exception belongs to. `agent` took the step, and `owner` is the listed agent that stood for it. */
export interface ExceptionFacts {
  index: number;
  trajectory: string;
  agent: string;
  owner: string;
}

/** What a lapse reads of a trajectory's root grant. */
export type RootGrant = Pick<Grant, "id" | "index" | "holder" | "standIn" | "expires" | "ended">;

export interface LapseState {
  governance: Governance;
  /** Absent where no task was admitted, as when the task itself escalated. */
  root: RootGrant | undefined;
  /** Retention has erased the trajectory. */
  hasExpiry: boolean;
  now: number;
}

/** Undefined for a motion of any other kind. */
export function exceptionFactsOf({ index, body, proposer }: MotionRecord): ExceptionFacts | undefined {
  if (body.kind !== "exception" || !("agent" in proposer)) return undefined;
  return { index, trajectory: body.trajectory, agent: body.agent, owner: proposer.agent };
}

/** The root grant as a step leaves it, for those who follow a chain without folding all of it. */
export function rootGrantAfter(root: RootGrant | undefined, step: StepRecord): RootGrant | undefined {
  const { id, index, agent: holder, source, caller, time, effect, terms } = step;
  if (!isAdmitted(step)) return root;
  if (effect.type === "finish") return root && { ...root, ended: true };
  if (effect.type !== "task") return root;
  const expires = terms?.expires === undefined ? Infinity : Date.parse(time) + durationToMilliseconds(terms.expires);
  return { id, index, holder, standIn: source === "spans" ? caller : undefined, expires, ended: false };
}

/** A lapse is final. So a stop that is only in force causes none, since it may yet be rejected. */
export function exceptionLapse(facts: ExceptionFacts, state: LapseState): ExceptionLapse | undefined {
  const { index, trajectory, agent, owner } = facts;
  const { governance, root, hasExpiry, now } = state;
  const { semantics, revocations, recoveries } = governance;
  if (!semantics.ownedExceptions) return undefined;
  if (hasExpiry || revocations.erased.has(trajectory)) return "erased";
  if (root?.ended) return "finished";
  if ([owner, agent].some((one) => index < (revocations.grantsBefore.get(one) ?? 0))) return "agent_revoked";
  if (hasEnded(revocations, owner, now)) return "agent_revoked";
  if (index < revocations.allBefore) return index < (recoveries.at(-1)?.index ?? 0) ? "recovered" : "agent_revoked";
  if (!root) return undefined;
  const grant = { ...root, trajectory, depth: 0, usesLeft: Infinity };
  const lapse = lapseOf(grant, {
    revocations: { ...revocations, suspended: PersistentMap.empty() },
    now,
    needsUse: false,
  });
  return lapse && (lapse.code === "expired" ? "grant_expired" : "grant_revoked");
}

/** Only an exception lapses, and only while something may still come of it: a vote, or the use of its approval. */
export function motionLapse({ record, closed }: Motion, state: LapseState): ExceptionLapse | undefined {
  const facts = exceptionFactsOf(record);
  return facts && (!closed || closed.status === "ratified") ? exceptionLapse(facts, state) : undefined;
}

export function assertNotLapsed(id: string, lapse: ExceptionLapse | undefined): void {
  if (lapse) throw new HoldfastError("closed", `Exception ${id} has lapsed: ${LAPSE_CLAUSES[lapse]}.`);
}
