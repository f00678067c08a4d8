import { assertLiveCredential } from "../../core/governance/dead-credential.ts";
import { assertPossession, proposeRenewal, renewableFrom } from "../../core/governance/enrol.ts";
import { renewalMessage } from "../../core/records/enrolment-messages.ts";
import { verifySignature } from "../../core/crypto/signature.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { CredentialState, RenewalRequest } from "../../core/records/enrolment.ts";
import { haltedBy } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { credentialStateOf } from "./read-credential.ts";

/** Renews or rotates. A request that was already carried out gets the same answer, so a laptop may send it again. */
export function renewCredential(ledger: Ledger, request: RenewalRequest): Promise<CredentialState> {
  assertPossession(request);
  return ledger.transact((attempt) =>
    attempt.stage((stage) => {
      const [halt] = attempt.halts;
      if (halt) throw haltedBy(halt);
      const place = stage.place("governance");
      if (asksNothingNew(stage.governance, request, stage.time)) {
        assertLiveCredential(stage.governance, request.agent, place.time);
      } else stage.toGovernance(proposeRenewal(stage.governance, request, place));
      return credentialStateOf(stage.governance, request.agent);
    }),
  );
}

/** The agent holds this very credential, and no renewal of it is both due and asked for. */
function asksNothingNew(governance: Governance, request: RenewalRequest, now: number): boolean {
  const agent = governance.enrolled.get(request.agent);
  const [earlier, present] = [agent?.credentials.at(-2), agent?.credentials.at(-1)];
  if (!agent || present?.key !== request.key || present.token !== request.token) return false;
  const signed = { message: renewalMessage({ ...request, ledger: governance.ledger }), signature: request.signature };
  if (![present, earlier].some((one) => one && verifySignature({ ...signed, publicKey: one.key }))) return false;
  return agent.ended !== undefined || request.serial !== agent.serial || now < renewableFrom(governance, agent);
}
