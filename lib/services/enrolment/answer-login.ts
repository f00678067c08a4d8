import { proposeEnrolment } from "../../core/governance/enrol.ts";
import type { CredentialState } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Confirmation } from "../../gate/schemas/enrolment.ts";
import { haltedBy } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { markDenied } from "../../ledger/tables/logins.ts";
import { laptopTerms } from "./offer-login.ts";
import { credentialStateOf } from "./read-credential.ts";
import { loginWithCode, pollLogin } from "./start-login.ts";

/** Enrols the laptop by a person's signature. The record is the only thing written, so no crash leaves half of it. */
export async function confirmLogin(ledger: Ledger, code: string, confirmation: Confirmation): Promise<CredentialState> {
  const login = await loginWithCode(ledger, code);
  if (login.denied) throw new HoldfastError("closed", "This login was denied. Run holdfast login again.");
  const { key, proof, resumes } = login.request;
  return ledger.transact((attempt) =>
    attempt.stage((stage) => {
      const { governance } = stage;
      const agent = governance.credentials.get(key);
      if (agent !== undefined) {
        const state = credentialStateOf(governance, agent);
        if (state.person === confirmation.person && state.role === confirmation.role) return state;
        throw new HoldfastError("closed", "This login has already been confirmed.");
      }
      const [halt] = attempt.halts;
      if (halt) throw haltedBy(halt);
      const handover = confirmation.resumes === undefined ? undefined : resumes?.signature;
      const request = { ...laptopTerms(governance, login), ...confirmation, proof, handover };
      const record = proposeEnrolment(governance, request, stage.place("governance"));
      stage.toGovernance(record);
      return credentialStateOf(stage.governance, record.agent);
    }),
  );
}

export async function denyLogin(ledger: Ledger, code: string): Promise<void> {
  await markDenied(ledger.database, (await loginWithCode(ledger, code)).code);
  const state = await pollLogin(ledger, code);
  if (state.status !== "enrolled") return;
  throw new HoldfastError("closed", `It was already enrolled as ${state.credential.agent}. End that agent instead.`);
}
