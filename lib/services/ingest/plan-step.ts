import type { Plan } from "../../core/records/step.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import { planOf, wouldOpen } from "../../gate/plan.ts";
import type { Asking } from "../../gate/run-patterns.ts";
import { stateToken } from "../../gate/tokens.ts";
import { withSubject } from "../../gate/with-subject.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";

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
    // The grant's own token, so that rules which have changed since are still shown.
    const state = stateToken({ governance, trajectory }, trajectory.steps.get(grant.id)!, ledger.signer(governance));
    return { ...plan, held: { grant: grant.id, state } };
  });
}
