// Standing approvals and their uses are filed in `records.key`, so that they are found without reading every chain.
import { isTrajectoryChain, type LedgerRecord } from "../../core/records/record.ts";
import type { Database } from "../database/database.ts";

/** The records that give or take back an approval for one trajectory. */
export const TRAJECTORY_APPROVALS = "standing";

export function standingUseKey(motion: string): string {
  return `standing:${motion}`;
}

export function standingKeyOf(record: LedgerRecord): string | undefined {
  if (record.kind === "step") return record.standing === undefined ? undefined : standingUseKey(record.standing);
  const isOfApproval = record.kind === "standing" || record.kind === "retraction";
  return isOfApproval && isTrajectoryChain(record.chain) ? TRAJECTORY_APPROVALS : undefined;
}

export interface UseCount {
  count: number;
  /** In milliseconds since 1970. */
  last: number;
}

/** By motion id, for those that were used. */
export async function countUses(database: Database, motions: string[]): Promise<Map<string, UseCount>> {
  const rows = await database.query<UseCount & { key: string }>(
    `SELECT key, count(*)::int AS count, max(time) AS last FROM records WHERE key = ANY($1::text[]) GROUP BY key`,
    [motions.map(standingUseKey)],
  );
  return new Map(rows.map(({ key, ...uses }) => [key.slice(standingUseKey("").length), uses]));
}
