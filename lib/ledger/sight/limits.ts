import { own } from "../../core/records/json.ts";
import type { Person, Policy } from "../../core/records/policy.ts";

export type Limits = Pick<Person, "teams" | "period">;

/** Undefined for somebody who sees everything. */
export function limitsOf(policy: Policy, person: string): Limits | undefined {
  if (own(policy.authorities, person)) return undefined;
  const { teams, period } = own(policy.people, person) ?? { teams: [] };
  return teams || period ? { teams, period } : undefined;
}
