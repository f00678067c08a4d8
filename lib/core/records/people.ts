import { own } from "./json.ts";
import type { Person, Policy } from "./policy.ts";

/** Somebody's entry under `people`, unless its end date has come. */
export function personAt(policy: Policy, id: string, now: number): Person | undefined {
  const person = own(policy.people, id);
  return person?.until !== undefined && now >= Date.parse(person.until) ? undefined : person;
}

export function isPresent(policy: Policy, id: string, now: number): boolean {
  return own(policy.authorities, id) !== undefined || personAt(policy, id, now) !== undefined;
}

/** All the keys that stand for somebody. Only those under `authorities` sign for an authority. */
export function keysOf(policy: Policy, id: string, now: number): string[] {
  return [...(own(policy.authorities, id)?.keys ?? []), ...(personAt(policy, id, now)?.keys ?? [])];
}

export function personHolding(policy: Policy, key: string, now: number): string | undefined {
  return Object.keys({ ...policy.authorities, ...policy.people }).find((id) => keysOf(policy, id, now).includes(key));
}
