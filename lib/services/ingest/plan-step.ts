import type { Plan } from "../../core/records/step.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import { planOf } from "../../gate/plan.ts";
import type { Asking } from "../../gate/run-patterns.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";

export function planStep(ledger: Ledger, credential: Credential, step: Asking & { trajectory: string }): Promise<Plan> {
  return ledger.transact(async (attempt) => {
    const { trajectory } = await attempt.lock(step.trajectory);
    const { governance } = attempt;
    assertCredential(governance.policy, credential);
    assertCaller(governance.policy, trajectory, { ...step, source: "gate", caller: credential.agent });
    return planOf({ governance, trajectory }, step);
  });
}
