import { own } from "../../core/records/json.ts";
import { isPresent } from "../../core/records/people.ts";
import { type Person, type Ratification, ratificationOf } from "../../core/records/policy.ts";
import { type InvitationRow, invitationRow, latestInvitations } from "../../services/admin/record-invitation.ts";
import { type KeyView, keyViewOf } from "../../services/agents/view-key.ts";
import { seesTime } from "../../ledger/sight/sight.ts";
import { rowsInSight } from "../../services/motions/motions-in-sight.ts";
import { type AwaitedKey, awaitedKeys, awaitedPeople, type AwaitedPerson } from "../../services/people/list-awaited.ts";
import { type SignInState, signInStateOf } from "./accounts.ts";
import type { FoundedRuntime } from "./current.ts";
import { type InviteState, openInvites } from "./passkey-invite-state.ts";
import { type Replacements, replacementsOf } from "./replacements.ts";
import { type Viewer, viewersIn } from "./viewer.ts";

const INVITATIONS_SHOWN = 50;

export interface PersonRow extends Viewer, Pick<Person, "until" | "teams" | "period"> {
  /** Their end date has come. `can` is what they could do before. */
  hasLeft: boolean;
  /** For an authority, those that vote. */
  keys: KeyView[];
  /** Those of an authority who is under `people` too. */
  otherKeys: KeyView[];
  /** Beside their passkeys. `demo`: the demo lets anyone in as them. */
  signIn: SignInState | "demo";
  replacements?: Replacements;
}

export interface PeopleList {
  version: number;
  ratification: Ratification;
  people: PersonRow[];
  /** What open amendments would add. */
  awaited: { people: AwaitedPerson[]; keys: (AwaitedKey & KeyView)[] };
  invites: InviteState[];
  /** The latest records, newest first. */
  invitations: InvitationRow[];
  hasOlderInvitations: boolean;
}

export async function listPeople({ ledger, database, settings }: FoundedRuntime): Promise<PeopleList> {
  const { governance } = await ledger.currentHead();
  const [{ policy, version }, { now }] = [governance, ledger];
  const people: PersonRow[] = [];
  for (const person of viewersIn(policy, -Infinity)) {
    const [asAuthority, asPerson] = [own(policy.authorities, person.id), own(policy.people, person.id)];
    people.push({
      ...person,
      until: asAuthority ? undefined : asPerson?.until,
      teams: asPerson?.teams,
      period: asAuthority ? undefined : asPerson?.period,
      hasLeft: !isPresent(policy, person.id, now),
      keys: ((asAuthority ?? asPerson)?.keys ?? []).map(keyViewOf),
      otherKeys: ((asAuthority && asPerson?.keys) ?? []).map(keyViewOf),
      signIn: settings.demo ? "demo" : await signInStateOf({ ledger, database }, person.id),
      replacements: await replacementsOf(ledger, person.id),
    });
  }
  const latest = await latestInvitations(ledger, INVITATIONS_SHOWN + 1);
  const found = latest.filter((record) => seesTime(ledger.sight, record) || record.invited === ledger.sight?.person);
  const keys = await rowsInSight(ledger, awaitedKeys(governance, now), ({ motion }) => motion);
  return {
    version,
    ratification: ratificationOf(policy),
    people,
    awaited: {
      people: await rowsInSight(ledger, awaitedPeople(governance, now), ({ motion }) => motion),
      keys: keys.map((awaited) => ({ ...awaited, ...keyViewOf(awaited.key) })),
    },
    invites: await openInvites({ ledger, database }),
    invitations: found.slice(0, INVITATIONS_SHOWN).map((record) => invitationRow(governance, record)),
    hasOlderInvitations: latest.length > INVITATIONS_SHOWN,
  };
}
