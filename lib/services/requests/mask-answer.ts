import { ZERO_HASH } from "../../core/crypto/hash.ts";
import { defined } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionAnswer } from "../motions/locate-motion.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { hasMaskedRecords, requestMasks } from "../privacy/mask-request.ts";

export function askedStep(
  ledger: Ledger,
  { trajectory, step }: { trajectory: string; step: string },
): Promise<StepRecord> {
  return ledger.transact(async (attempt) => (await attempt.peek(trajectory)).trajectory.steps.get(step)!);
}

/** A request as anybody may read it. Call it outside a transaction. A motion of another kind stays as it is. */
export async function maskedAnswer<Answer extends MotionAnswer & { standing?: { terms: StandingTerms } }>(
  ledger: Ledger,
  answer: Answer,
): Promise<Answer> {
  const { id, body, votes, standing } = answer;
  if (body.kind !== "exception") return answer;
  const secrets = await secretsOf(ledger, body.trajectory);
  if (!hasMaskedRecords(secrets, await askedStep(ledger, body), answer)) return answer;
  const masks = requestMasks(secrets, { id, body });
  return defined({
    ...answer,
    isMasked: true,
    body: { ...masks.body, action: ZERO_HASH, likeness: undefined },
    votes: votes.map((vote) => (vote.standing ? { ...vote, standing: masks.terms(vote.standing) } : vote)),
    standing: standing && { ...standing, terms: masks.terms(standing.terms) },
  });
}
