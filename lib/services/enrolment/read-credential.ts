import { renewableFrom } from "../../core/governance/enrol.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { CredentialState } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";

export function credentialStateOf(governance: Governance, id: string): CredentialState {
  const agent = governance.enrolled.get(id);
  if (!agent) throw new HoldfastError("not_found", `The policy lists ${id}, so its credential does not expire.`);
  const { person, role, name, credentials, serial, expires, ended } = agent;
  return {
    ledger: governance.ledger,
    agent: id,
    person,
    role,
    name,
    key: credentials.at(-1)!.key,
    serial,
    expires: new Date(expires).toISOString(),
    renewAfter: new Date(ended ? expires : renewableFrom(governance, agent)).toISOString(),
  };
}
