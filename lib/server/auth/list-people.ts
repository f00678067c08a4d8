import { own } from "../../core/records/json.ts";
import { type Ratification, ratificationOf } from "../../core/records/policy.ts";
import { type KeyView, keyViewOf } from "../../services/agents/view-key.ts";
import { type InviteRecord, latestInvitations } from "../../services/admin/record-invitation.ts";
import { type SignInState, signInStateOf } from "./accounts.ts";
import type { FoundedRuntime } from "./current.ts";
import { type Replacements, replacementsOf } from "./replacements.ts";
import { type Viewer, viewersIn } from "./viewer.ts";

const INVITATIONS_SHOWN = 50;

export interface PersonRow extends Viewer {
  keys: KeyView[];
  /** `demo`: the demo lets anyone in as them. */
  signIn: SignInState | "demo";
  replacements?: Replacements;
  /** The agents that they answer for. */
  owns: string[];
}

export interface PeopleList {
  version: number;
  ratification: Ratification;
  people: PersonRow[];
  /** The latest, newest first. */
  invitations: InviteRecord[];
  hasOlderInvitations: boolean;
}

export async function listPeople({ ledger, database, settings }: FoundedRuntime): Promise<PeopleList> {
  const { policy, version } = (await ledger.currentHead()).governance;
  const people: PersonRow[] = [];
  for (const person of viewersIn(policy)) {
    people.push({
      ...person,
      keys: (own(policy.authorities, person.id)?.keys ?? []).map(keyViewOf),
      signIn: settings.demo ? "demo" : await signInStateOf({ ledger, database }, person.id),
      replacements: await replacementsOf(ledger, person.id),
      owns: Object.entries(policy.agents ?? {}).flatMap(([id, { owner }]) => (owner === person.id ? [id] : [])),
    });
  }
  const found = await latestInvitations(ledger, INVITATIONS_SHOWN + 1);
  const [invitations, hasOlderInvitations] = [found.slice(0, INVITATIONS_SHOWN), found.length > INVITATIONS_SHOWN];
  return { version, ratification: ratificationOf(policy), people, invitations, hasOlderInvitations };
}
