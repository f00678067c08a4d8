import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type InviteAct, OVERSIGHT_CHAIN, type OversightRecord } from "../../core/records/record.ts";
import { parseKind } from "../../ledger/read/parse.ts";
import { type Credited, creditOf, nameAndIdAt } from "../people/names.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { invitationKey } from "../../ledger/read/store.ts";

export type InviteRecord = OversightRecord & InviteAct;

/** With the names of that time. A newcomer had none yet. */
export type InvitationRow = InviteRecord & Credited & { to: string };

export async function recordInvitation(
  ledger: Ledger,
  { person, ...facts }: Omit<InviteAct, "kind"> & { person?: string },
): Promise<void> {
  await recordOversight(ledger, { act: { kind: "invite", ...facts }, person, key: invitationKey(facts.invited) });
}

export function invitationRow(governance: Governance, record: InviteRecord): InvitationRow {
  return { ...record, ...creditOf(governance, record), to: nameAndIdAt(governance, record.invited, record.index) };
}

/** Newest first. */
export async function latestInvitations(ledger: Ledger, count: number): Promise<InviteRecord[]> {
  const rows = await ledger.store.rows({ chain: OVERSIGHT_CHAIN, kinds: ["invite"], newestFirst: true, limit: count });
  return parseKind("invite", rows);
}

/** Those that let somebody sign in. Newest first, and none of whoever had this id before them. */
export async function invitationsOf(ledger: Ledger, person: string): Promise<InviteRecord[]> {
  const listing = ledger.head.governance.history[ledger.listedSince(person) - 1];
  if (!listing) return [];
  const rows = await ledger.store.rows({ key: invitationKey(person), from: listing.index + 1, newestFirst: true });
  return parseKind("invite", rows).filter((record) => record.person === undefined && record.motion === undefined);
}
