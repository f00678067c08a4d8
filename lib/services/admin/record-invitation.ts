import type { Ledger } from "../../ledger/ledger.ts";
import { OVERSIGHT_CHAIN, type OversightAct, type OversightRecord } from "../../core/records/record.ts";
import { parseObject } from "../../ledger/read/parse.ts";
import { recordOversight } from "../review/record-oversight.ts";

export type InviteRecord = OversightRecord & { kind: "invite" };

/** What a person's invitations are filed under in `records.key`. */
export function invitationKey(person: string): string {
  return `invite:${person}`;
}

export async function recordInvitation(
  ledger: Ledger,
  facts: Omit<OversightAct & { kind: "invite" }, "kind">,
): Promise<void> {
  await recordOversight(ledger, { act: { kind: "invite", ...facts }, key: invitationKey(facts.invited) });
}

/** Newest first. */
export async function latestInvitations(ledger: Ledger, count: number): Promise<InviteRecord[]> {
  const sql = `SELECT bytes FROM records WHERE chain = $1 AND kind = 'invite' ORDER BY chain DESC, "index" DESC LIMIT $2`;
  return invitationsIn(await ledger.database.query(sql, [OVERSIGHT_CHAIN, count]));
}

/** Newest first, and none of whoever had this id before them. */
export async function invitationsOf(ledger: Ledger, person: string): Promise<InviteRecord[]> {
  const listedAt = ledger.head.governance.history[ledger.listedSince(person) - 1]?.index ?? Number.MAX_SAFE_INTEGER;
  const sql = `SELECT bytes FROM records WHERE key = $1 AND "index" > $2 ORDER BY "index" DESC`;
  return invitationsIn(await ledger.database.query(sql, [invitationKey(person), listedAt]));
}

function invitationsIn(rows: { bytes: string }[]): InviteRecord[] {
  const records = rows.map(({ bytes }) => parseObject(bytes)).filter((record) => record?.kind === "invite");
  return records as unknown as InviteRecord[];
}
