import { durationToMilliseconds } from "./names.ts";
import type { Enrolment } from "./policy.ts";

/** A laptop's name is on the ledger for ever, so it has no room for prose. */
export const LAPTOP_NAME = /^[A-Za-z0-9][\w-]{0,31}$/;
/** Such as `noor@coder-7f3a9c21`. No policy may add such an id. It has no dot, as the names of helpers do. */
export const ENROLLED_ID = /^[A-Za-z0-9][\w-]*@[\w-]+-[0-9a-f]{8}$/;

export const TOKEN_HASH = /^sha256:[0-9a-f]{64}$/;

/** A host's name, made to fit. */
export function laptopName(host: string): string | undefined {
  const name = host
    .split(".", 1)[0]!
    .replace(/[^\w-]+/g, "-")
    .replace(/^[_-]+/, "");
  return name.slice(0, 32) || undefined;
}

export function enrolmentOf(entry: Enrolment): Required<Enrolment> {
  return { who: entry.who, lifetime: entry.lifetime ?? "30d", most: entry.most ?? 5 };
}

export function lifetimeOf(entry: Enrolment): number {
  return durationToMilliseconds(enrolmentOf(entry).lifetime);
}

/** The public half of an agent's credential: its key, and `sha256:` with its token's hash. */
export interface PublicCredential {
  key: string;
  token: string;
}

/** All that a person signs to enrol a laptop, apart from the ledger's id. */
export interface EnrolmentTerms extends PublicCredential {
  person: string;
  role: string;
  name?: string;
  /** The earlier agent that the laptop goes on as. */
  resumes?: string;
  /** The signature is of no use from then on. */
  until: string;
}

export interface LoginRequest extends PublicCredential {
  /** By `key`, over `possessionMessage`. */
  proof: string;
  name?: string;
  role?: string;
  /** The laptop's earlier agent, with its key's signature over `resumeMessage`. */
  resumes?: { agent: string; signature: string };
}

export interface LoginStarted {
  code: string;
  url: string;
  until: string;
  /** Seconds between polls. */
  interval: number;
}

export interface CredentialState {
  ledger: string;
  agent: string;
  person: string;
  role: string;
  name?: string;
  key: string;
  /** Goes up with each renewal, so that the signature of one serves no other. */
  serial: number;
  expires: string;
  renewAfter: string;
}

export type LoginState =
  { status: "pending" | "denied" | "expired" } | { status: "enrolled"; credential: CredentialState };

/** With the present key and token it only renews. With new ones it rotates too. */
export interface RenewalRequest extends PublicCredential {
  agent: string;
  serial: number;
  /** By the present key, over `renewalMessage`. */
  signature: string;
  proof: string;
}

export interface LogoutRequest {
  agent: string;
  signature: string;
}
