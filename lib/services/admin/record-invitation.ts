import type { Ledger } from "../../ledger/ledger.ts";
import { OVERSIGHT_CHAIN, type OversightAct, type OversightRecord } from "../../core/records/record.ts";
import { parseKind } from "../../ledger/read/parse.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { invitationKey } from "../../ledger/read/store.ts";

export type InviteRecord = OversightRecord & { kind: "invite" };

export async function recordInvitation(
  ledger: Ledger,
  facts: Omit<OversightAct & { kind: "invite" }, "kind">,
): Promise<void> {
  await recordOversight(ledger, { act: { kind: "invite", ...facts }, key: invitationKey(facts.invited) });
}

/** Newest first. */
export async function latestInvitations(ledger: Ledger, count: number): Promise<InviteRecord[]> {
  const rows = await ledger.store.rows({ chain: OVERSIGHT_CHAIN, kinds: ["invite"], newestFirst: true, limit: count });
  return parseKind("invite", rows);
}

/** Newest first, and none of whoever had this id before them. */
export async function invitationsOf(ledger: Ledger, person: string): Promise<InviteRecord[]> {
  const listing = ledger.head.governance.history[ledger.listedSince(person) - 1];
  if (!listing) return [];
  const rows = await ledger.store.rows({ key: invitationKey(person), from: listing.index + 1, newestFirst: true });
  return parseKind("invite", rows);
}
