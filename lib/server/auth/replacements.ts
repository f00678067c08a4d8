import type { Ledger } from "../../ledger/ledger.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import { invitationsOf, type InviteRecord } from "../../services/admin/record-invitation.ts";

const TOLD_FOR = durationToMilliseconds("30d");

/** How often an invitation has ended a person's sign-in, and the last that did. */
export interface Replacements {
  count: number;
  latest: InviteRecord;
  /** They got their present sign-in within 30 days. It counts from then, since until then they could not be told. */
  isNews: boolean;
}

export async function replacementsOf(ledger: Ledger, person: string): Promise<Replacements | undefined> {
  const records = await invitationsOf(ledger, person);
  const replacing = records.filter(({ replaces }) => replaces);
  const [latest] = replacing;
  return latest && { count: replacing.length, latest, isNews: ledger.now - Date.parse(records[0]!.time) < TOLD_FOR };
}
