import type { Kept } from "../../../core/governance/retention.ts";
import type { Ledger } from "../../ledger.ts";
import { readCursor } from "../tables.ts";

/**
 * The trajectories that have not expired and whose last step comes after an index, the oldest first. It takes no
 * account of a viewer's sight, and includes those that motions erased.
 */
export function keptAfter({ database }: Ledger, index: number, limit: number): Promise<Kept[]> {
  const sql = `SELECT id, "index", time, to_json(keys) AS keys FROM kept_trajectories
               WHERE "index" > $1 ORDER BY "index" LIMIT ${limit}`;
  return database.query<Kept>(sql, [index]);
}

/** The first record that the projections lack, if they lack any. */
export async function firstUnprojected({ database }: Ledger): Promise<Pick<Kept, "index" | "time"> | undefined> {
  const sql = `SELECT "index", time FROM records WHERE "index" >= $1 ORDER BY "index" LIMIT 1`;
  return (await database.query<Pick<Kept, "index" | "time">>(sql, [(await readCursor(database)).next]))[0];
}
