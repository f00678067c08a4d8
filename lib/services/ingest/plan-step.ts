import { HoldfastError } from "../../core/records/errors.ts";
import type { Plan, TaskAction } from "../../core/records/step.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import { canonicalSubject } from "../../extract/subject.ts";
import type { TrajectoryContent } from "../../gate/content.ts";
import { planOf, wouldOpen } from "../../gate/plan.ts";
import type { Asking } from "../../gate/run-patterns.ts";
import { stateToken } from "../../gate/tokens.ts";
import { withSubject } from "../../gate/with-subject.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";

/** Work that joined another person's trajectory would be missed by a look-up, and exported with the wrong data. */
function assertSameSubject(trajectory: string, content: TrajectoryContent, { subject }: TaskAction): void {
  const held = content.subject?.task.subject;
  if (subject === undefined || (held !== undefined && canonicalSubject(held) === canonicalSubject(subject))) return;
  throw new HoldfastError(
    "conflict",
    `Trajectory ${trajectory} did not begin with this subject. Open a new trajectory for each subject.`,
  );
}

export function planStep(ledger: Ledger, credential: Credential, step: Asking & { trajectory: string }): Promise<Plan> {
  return ledger.transact(async (attempt) => {
    const { trajectory, content } = await attempt.lock(step.trajectory);
    const { governance } = attempt;
    assertCredential(governance, credential);
    assertCaller(governance, trajectory, { ...step, source: "gate", caller: credential.agent });
    const plan = planOf(withSubject({ governance, trajectory, content }), step);
    const { agent, action } = step;
    if (action.type !== "task") return plan;
    const grant = trajectory.latestGrants.get(agent);
    if (!grant) return { ...plan, opens: wouldOpen({ governance, trajectory }, { agent, action }, attempt.now) };
    assertSameSubject(step.trajectory, content, action);
    // The grant's own token, so that rules which have changed since are still shown.
    const state = stateToken({ governance, trajectory }, trajectory.steps.get(grant.id)!, ledger.signer(governance));
    return { ...plan, held: { grant: grant.id, state } };
  });
}
