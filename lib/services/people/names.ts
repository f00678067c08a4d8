import { type Governance, type Motion, versionBefore, versionOf } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";

export function nameOf(policy: Policy, person: string): string {
  return own(policy.authorities, person)?.name || own(policy.people, person)?.name || person;
}

/** The name that the id had at a record. Somebody else may hold the id by now. */
export function nameAt(governance: Governance, person: string, index: number): string {
  return nameOf(versionBefore(governance, index).policy, person);
}

export function proposerNameOf(governance: Governance, { record: { proposer, version } }: Motion): string {
  return "agent" in proposer ? proposer.agent : nameOf(versionOf(governance, version).policy, proposer.person);
}

/** Such as `Noor Example (noor)`, where it is evidence: a name is free text, and an id can pass to somebody else. */
export function nameAndIdOf(policy: Policy, person: string): string {
  const name = nameOf(policy, person);
  return name === person ? person : `${name} (${person})`;
}

export function nameAndIdAt(governance: Governance, person: string, index: number): string {
  return nameAndIdOf(versionBefore(governance, index).policy, person);
}

export interface Credited {
  /** Who did it, by `nameAndIdAt`. Absent for the operator at the command line. */
  by?: string;
}

export function creditOf(governance: Governance, { person, index }: { person?: string; index: number }): Credited {
  return { by: person && nameAndIdAt(governance, person, index) };
}
