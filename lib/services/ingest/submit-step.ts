import type { Motion } from "../../core/governance/state.ts";
import { earnsReceipt } from "../../core/transitions/redemptions.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { assertSignature } from "../../core/transitions/signed-steps.ts";
import { assertCaller } from "../../core/transitions/steps.ts";
import { decisionOf } from "../../gate/decision.ts";
import { recordedAlready } from "../../gate/pipeline.ts";
import { rulesShownBy, stateToken } from "../../gate/tokens.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Decision } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { StepProof } from "../../core/records/record.ts";
import { quoteRefusal } from "../../core/records/refusal.ts";
import type { Step } from "../../core/records/step.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";
import { refusalOf } from "../approvals/read-refusal.ts";
import { receiptFor } from "./receipts.ts";
import { recordSteps, withRedactions } from "./record-steps.ts";

/** The signature as a record keeps it. A step that is sent again is checked again, and may have another nonce. */
function checkedSignature(governance: Governance, step: Step, caller: string): StepProof | undefined {
  const { trajectory: chain, id, agent, grant, evidence, exception, action, signed: sent } = step;
  const signed = sent && { key: sent.key, action: saltedHash(sent.nonce, action), signature: sent.signature };
  const parts = { chain, id, agent, grant, evidence, exception, effect: action, signed };
  assertSignature(governance, { ...parts, source: "gate", caller });
  return signed;
}

/** The gate: judges one step before it happens. The decision is on disk when this resolves. */
export async function submitStep(ledger: Ledger, credential: Credential, step: Step): Promise<Decision> {
  const caller = credential.agent;
  let rejected: Motion | undefined;
  const decision = await ledger.transact(async (attempt) => {
    const loaded = await attempt.lock(step.trajectory);
    const { trajectory, content } = loaded;
    const gateState = { governance: attempt.governance, trajectory, content };
    assertCredential(gateState.governance, credential);
    const earlier = trajectory.steps.get(step.id);
    if (earlier?.caller !== caller)
      assertCaller(gateState.governance, trajectory, { agent: step.agent, grant: step.grant, source: "gate", caller });
    const signed = checkedSignature(gateState.governance, step, caller);
    const known = recordedAlready(gateState, step);
    if (known && known.source !== "gate") {
      throw new HoldfastError(
        "conflict",
        `Step ${step.id} was already observed, so it cannot be asked about beforehand.`,
      );
    }
    const presented = rulesShownBy(gateState, step.state);
    const [judged] = known
      ? await withRedactions(attempt, [known])
      : await recordSteps(attempt, loaded, [
          { step, source: "gate", caller, presented, signed, nonce: step.signed?.nonce },
        ]);

    // Governance may have moved on while the step waited.
    const governance = (gateState.governance = attempt.governance);
    const { record } = judged!;
    rejected = trajectory.exceptions.get(record.findings?.find(({ code }) => code === "rejected")?.motion ?? "");
    return decisionOf(gateState, judged!, {
      state: stateToken(gateState, record, ledger.signer(governance)),
      receipt: earnsReceipt(record) ? receiptFor(ledger, governance, record) : undefined,
    });
  });
  const refusal = rejected && (await refusalOf(ledger, rejected));
  if (!refusal) return decision;
  return { ...decision, reason: `${decision.reason} ${quoteRefusal(refusal)}`, refusal };
}
