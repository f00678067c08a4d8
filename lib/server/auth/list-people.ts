import { own } from "../../records/json.ts";
import { type Ratification, ratificationOf } from "../../records/policy.ts";
import { type KeyView, keyViewOf } from "../../services/authority/keys.ts";
import { type SignInState, signInStateOf } from "./accounts.ts";
import type { FoundedRuntime } from "./current.ts";
import { type Viewer, viewersIn } from "./viewer.ts";

export interface PersonRow extends Viewer {
  keys: KeyView[];
  /** `demo`: the demo lets anyone in as them. */
  signIn: SignInState | "demo";
  /** The agents that they answer for. */
  owns: string[];
}

export interface PeopleList {
  version: number;
  ratification: Ratification;
  people: PersonRow[];
}

export async function listPeople({ ledger, database, settings }: FoundedRuntime): Promise<PeopleList> {
  const { policy, version } = (await ledger.currentHead()).governance;
  const people: PersonRow[] = [];
  for (const person of viewersIn(policy)) {
    people.push({
      ...person,
      keys: (own(policy.authorities, person.id)?.keys ?? []).map(keyViewOf),
      signIn: settings.demo ? "demo" : await signInStateOf({ ledger, database }, person.id),
      owns: Object.entries(policy.agents ?? {}).flatMap(([id, { owner }]) => (owner === person.id ? [id] : [])),
    });
  }
  return { version, ratification: ratificationOf(policy), people };
}
