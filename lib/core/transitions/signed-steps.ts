import { listedAgent } from "../checks/listed.ts";
import { verifySignature } from "../crypto/signature.ts";
import { stepMessage } from "../crypto/step-message.ts";
import type { Governance } from "../governance/state.ts";
import { HoldfastError } from "../records/errors.ts";
import type { StepFacts, StepRecord } from "../records/record.ts";
import { saltedHash } from "./seal.ts";

type SignedParts = Pick<StepRecord, "chain" | "id" | "agent" | "grant" | "evidence" | "exception" | "signed"> & {
  effect: { type: string };
};

/** Refuses a step that lacks a signature which it needs, or names a key that is not its caller's. It is cheap. */
export function assertSigner(governance: Governance, step: Pick<StepFacts, "source" | "caller" | "signed">): void {
  const { source, caller = "", signed } = step;
  if (!signed) {
    // Events have their batch's signature. Spans and imports have none, and their source says so.
    if (source !== "gate" || !governance.enrolled.has(caller)) return;
    throw new HoldfastError(
      "bad_signature",
      `${caller} is enrolled, so it must sign every step. A token is not enough.`,
    );
  }
  if (!governance.semantics.signedSteps || source !== "gate") {
    throw new HoldfastError("bad_signature", "Only a step sent to the gate, from semantics 2 on, has a signature.");
  }
  if (!listedAgent(governance, caller)?.keys?.includes(signed.key)) {
    throw new HoldfastError("bad_signature", `The step is signed with a key that is not listed for ${caller}.`);
  }
}

/** Did the key that the step names sign it, for this place in this ledger? */
export function signatureHolds(ledger: string, step: SignedParts): boolean {
  const { chain: trajectory, id, agent, grant, evidence, exception, effect, signed } = step;
  if (!signed) return false;
  const { key: publicKey, action, signature } = signed;
  const statement = { ledger, trajectory, id, agent, grant, evidence, exception, type: effect.type, action };
  return verifySignature({ publicKey, message: stepMessage(statement), signature });
}

export function assertSignature(
  governance: Governance,
  step: SignedParts & Pick<StepFacts, "source" | "caller">,
): void {
  assertSigner(governance, step);
  if (step.signed && !signatureHolds(governance.ledger, step)) {
    throw new HoldfastError("bad_signature", `The signature on step ${step.id} is not for this step in this ledger.`);
  }
}

/** Of one length, so that nothing can be moved between a nonce and its action. */
export const NONCE_PATTERN = /^[0-9a-f]{32}$/;

/** Is this the action that the agent signed? */
export function isSignedContent(
  { signed }: StepFacts,
  { nonce, action }: { nonce?: unknown; action?: unknown },
): boolean {
  return typeof nonce === "string" && NONCE_PATTERN.test(nonce) && saltedHash(nonce, action) === signed?.action;
}
