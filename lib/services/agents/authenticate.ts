import { sha256Hex } from "../../core/crypto/hash.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";

/** A listed agent, and the token that showed it, as the policy lists it. */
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

function unknownToken(): HoldfastError {
  return new HoldfastError("unauthenticated", "The bearer token belongs to no agent of the policy.");
}

/** A token that has just been withdrawn may still pass here. `assertCredential` checks again before a write. */
export async function authenticate(ledger: Ledger, bearer: string): Promise<Credential> {
  const token = `sha256:${sha256Hex(bearer)}`;
  const agent = holderOf(ledger.head.governance.policy, token) ?? holderOf(await ledger.currentPolicy(), token);
  if (agent === undefined) throw unknownToken();
  return { agent, token };
}

export function assertCredential({ policy }: Governance, { agent, token }: Credential): void {
  if (holderOf(policy, token) !== agent) throw unknownToken();
}
