import { HoldfastError } from "../records/errors.ts";
import type { MotionBody } from "../records/motion.ts";
import type { VoteRecord } from "../records/record.ts";
import type { Governance } from "./state.ts";

/** The pseudonym that a motion would erase, if it is such a motion. */
export function subjectToErase(body: MotionBody): string | undefined {
  return body.kind === "erasure" && "subject" in body ? body.subject : undefined;
}

/** The trajectories that a motion erases with the vote that ratifies it. */
export function erasedBy(body: MotionBody, { erases = [] }: Pick<VoteRecord, "erases">): string[] {
  if (body.kind !== "erasure") return [];
  return "trajectory" in body ? [body.trajectory] : erases;
}

export function afterErasure(before: Governance, body: MotionBody, vote: Pick<VoteRecord, "erases">): Governance {
  const erased = erasedBy(body, vote).reduce((all, id) => all.with(id), before.revocations.erased);
  const subject = subjectToErase(body);
  const erasedSubjects = subject === undefined ? before.erasedSubjects : before.erasedSubjects.with(subject);
  return { ...before, erasedSubjects, revocations: { ...before.revocations, erased } };
}

export function assertErasableSubject({ semantics, erasedSubjects }: Governance, body: MotionBody): void {
  const subject = subjectToErase(body);
  if (subject === undefined) return;
  if (!semantics.subjects) throw new HoldfastError("invalid", "An erasure names a subject only from semantics 2 on.");
  if (erasedSubjects.has(subject)) throw new HoldfastError("conflict", "This subject has been erased already.");
}

/** Governance does not know a subject's trajectories, so the deciding vote names them. */
export function withErased(vote: VoteRecord, body: MotionBody, trajectories: readonly string[] = []): VoteRecord {
  if (vote.outcome !== "ratified" || subjectToErase(body) === undefined) return vote;
  return { ...vote, erases: [...new Set(trajectories)].sort() };
}
