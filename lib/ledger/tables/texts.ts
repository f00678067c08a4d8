import type { Database } from "../database/database.ts";

const boundaries = new WeakMap<Database, number>();

/** Below this index, an earlier release stored people's words as typed, and its erasures did not look at them. */
export async function uncutBelow(database: Database): Promise<number> {
  if (!boundaries.has(database)) {
    const [row] = await database.query<{ below: number }>("SELECT below FROM uncut_texts");
    boundaries.set(database, row?.below ?? 0);
  }
  return boundaries.get(database)!;
}
