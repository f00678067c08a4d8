import type { Kept } from "../../../core/governance/retention.ts";
import type { Ledger } from "../../ledger.ts";
import { readCursor } from "../tables.ts";

export interface KeptRow extends Kept {
  /** The time of the record at `index`. It rises from row to row, as an import's own `time` need not. */
  recorded: number;
}

/**
 * The trajectories that have not expired and whose last step comes after an index, the oldest first. It takes no
 * account of a viewer's sight, and includes those that motions erased.
 */
export function keptAfter({ database }: Ledger, index: number, limit: number): Promise<KeptRow[]> {
  const sql = `SELECT id, "index", time, to_json(keys) AS keys,
                 coalesce((SELECT time FROM records WHERE "index" = kept."index"), time) AS recorded
               FROM kept_trajectories AS kept
               WHERE "index" > $1 ORDER BY "index" LIMIT ${limit}`;
  return database.query<KeptRow>(sql, [index]);
}

/** The first record that the projections lack, if they lack any. */
export async function firstUnprojected({ database }: Ledger): Promise<Pick<Kept, "index" | "time"> | undefined> {
  const sql = `SELECT "index", time FROM records WHERE "index" >= $1 ORDER BY "index" LIMIT 1`;
  return (await database.query<Pick<Kept, "index" | "time">>(sql, [(await readCursor(database)).next]))[0];
}
