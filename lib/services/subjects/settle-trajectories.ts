import { subjectToErase } from "../../core/governance/erasure.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import { mayHaveBeen } from "../../ledger/integrity/damage.ts";
import { subjectKey } from "../../ledger/tables/subjects.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import { trajectoriesOfSubject } from "./find-subject.ts";

/** For a subject's erasure, `stage` gets all its trajectories, and no other opens before it returns. */
export async function withSubjectSettled<Result>(
  attempt: Attempt,
  body: MotionBody,
  stage: (erases: string[] | undefined) => Result | Promise<Result>,
): Promise<Result> {
  const pseudonym = subjectToErase(body);
  if (pseudonym === undefined) return stage(undefined);
  const release = await attempt.subjects.lock(pseudonym);
  try {
    await attempt.flush();
    const size = attempt.committedSize;
    attempt.damage.assertUnaltered(subjectKey(pseudonym));
    const missing = await attempt.damage.lastMissing(-1, size);
    if (missing !== undefined) throw mayHaveBeen(missing, "a task of this subject");
    return await stage(await trajectoriesOfSubject(attempt.store, pseudonym, size));
  } finally {
    release();
  }
}
