import { sha256Hex } from "../../core/crypto/hash.ts";
import { deadCredential } from "../../core/governance/dead-credential.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";

/** A listed agent, and the token that showed it, as its hash is listed. */
export interface Credential {
  agent: string;
  token: string;
}

const holders = new WeakMap<Policy, Map<string, string>>();

function holderOf(policy: Policy, token: string): string | undefined {
  let byToken = holders.get(policy);
  if (!byToken) {
    const agents = Object.entries(policy.agents ?? {});
    byToken = new Map(agents.flatMap(([agent, { tokens = [] }]) => tokens.map((listed) => [listed, agent] as const)));
    holders.set(policy, byToken);
  }
  return byToken.get(token);
}

/** The agent whose token this is, or else why it shows nobody. */
function identify(governance: Governance, token: string, now: number): string | HoldfastError {
  const written = holderOf(governance.policy, token);
  if (written !== undefined) return written;
  const agent = governance.credentials.get(token);
  if (agent === undefined) return unknownToken(governance.policy);
  if (governance.enrolled.get(agent)!.credentials.at(-1)!.token === token) {
    return deadCredential(governance, agent, now) ?? agent;
  }
  const advice = "Use the one that holdfast login saved last, or run it again.";
  return new HoldfastError("unauthenticated", `This token was replaced. ${advice}`, { credential: "replaced" });
}

function unknownToken({ enrolment }: Policy): HoldfastError {
  const advice = enrolment ? " To enrol this machine, run holdfast login." : "";
  return new HoldfastError("unauthenticated", `The bearer token belongs to no agent of the policy.${advice}`);
}

/** A token that has just been withdrawn may still pass here. `assertCredential` checks again before a write. */
export async function authenticate(ledger: Ledger, bearer: string): Promise<Credential> {
  const token = `sha256:${sha256Hex(bearer)}`;
  let agent = identify(ledger.head.governance, token, ledger.now);
  // Another replica may have added or renewed it.
  if (typeof agent !== "string") agent = identify((await ledger.currentHead()).governance, token, ledger.now);
  if (typeof agent !== "string") throw agent;
  return { agent, token };
}

/** It reads no clock: expiry is checked on arrival, and again by the record's own time. */
export function assertCredential(governance: Governance, { agent, token }: Credential): void {
  const holder = identify(governance, token, 0);
  if (holder !== agent) throw typeof holder === "string" ? unknownToken(governance.policy) : holder;
}
