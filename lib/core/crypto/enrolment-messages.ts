import type { EnrolmentTerms, PublicCredential } from "../records/enrolment.ts";
import { canonicalJson } from "./canonical.ts";
import { sha256Hex } from "./hash.ts";

/** RFC 8628, 6.1: with no vowels it spells no word, and no letter looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH = 10;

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

/** The laptop and the page each compute it, so equal codes show that the person signs for that laptop's key. */
export function loginCode(credential: PublicCredential): string {
  const base = BigInt(CODE_LETTERS.length);
  let rest = BigInt(`0x${sha256Hex(possessionMessage(credential))}`);
  let letters = "";
  for (; letters.length < CODE_LENGTH; rest /= base) letters += CODE_LETTERS[Number(rest % base)];
  return inGroups(letters);
}

/** A code as somebody typed it, in any case and with any separators. Undefined if it can be no code. */
export function readLoginCode(typed: string): string | undefined {
  const letters = typed.toUpperCase().replace(/[\s\p{Pd}]/gu, "");
  const isCode = letters.length === CODE_LENGTH && [...letters].every((letter) => CODE_LETTERS.includes(letter));
  return isCode ? inGroups(letters) : undefined;
}

function inGroups(letters: string): string {
  return `${letters.slice(0, CODE_LENGTH / 2)}-${letters.slice(CODE_LENGTH / 2)}`;
}
