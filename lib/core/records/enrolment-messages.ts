// The hook renews a login, so this file imports nothing that loads a hash.
import type { EnrolmentTerms, PublicCredential } from "./enrolment.ts";
import { canonicalJson } from "../crypto/canonical.ts";

/** What a person signs. */
export function enrolmentMessage(ledger: string, terms: EnrolmentTerms): string {
  const { person, role, key, token, name, resumes, until } = terms;
  return `holdfast/enrolment/v1\n${canonicalJson({ ledger, person, role, key, token, name, resumes, until })}`;
}

/** A new key signs it, so that nobody enrols a key that is another's. */
export function possessionMessage({ key, token }: PublicCredential): string {
  return `holdfast/possession/v1\n${key}\n${token}`;
}

/** An agent's earlier key signs it, to hand over to the credential of a new login. */
export function resumeMessage({ agent, key, token }: PublicCredential & { agent: string }): string {
  return `holdfast/resume/v1\n${agent}\n${key}\n${token}`;
}

export function renewalMessage(renewal: PublicCredential & { ledger: string; agent: string; serial: number }): string {
  const { ledger, agent, serial, key, token } = renewal;
  return `holdfast/renewal/v1\n${ledger}\n${agent}\n${serial}\n${key}\n${token}`;
}

export function logoutMessage({ ledger, agent }: { ledger: string; agent: string }): string {
  return `holdfast/logout/v1\n${ledger}\n${agent}`;
}
