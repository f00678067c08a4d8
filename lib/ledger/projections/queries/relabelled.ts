// The trajectories whose records may hold a value that one of their own steps labelled later. Most have none.
import type { Ledger } from "../../ledger.ts";
import { findTagged } from "../bitmap-index.ts";
import { readCursor } from "../tables.ts";

export interface Relabelled {
  trajectories: ReadonlySet<string>;
  /** The index of the latest step that brought such a label, or 0. */
  latest: number;
}

const known = new WeakMap<Ledger, { next: number; latest: number; trajectories: Set<string> }>();

/** Of the whole ledger, whoever looks. It reads only what was projected since the last call. */
export async function relabelledTrajectories({ whole: ledger }: Ledger): Promise<Relabelled> {
  const found = known.get(ledger) ?? { next: 0, latest: 0, trajectories: new Set<string>() };
  known.set(ledger, found);
  const { next: to } = await readCursor(ledger.database);
  const { indexes } = await findTagged(ledger.database, { tags: ["relabels"], from: found.next, to }, to);
  if (indexes.length > 0) for (const chain of await ledger.store.chainsAt(indexes)) found.trajectories.add(chain);
  return Object.assign(found, { next: Math.max(found.next, to), latest: Math.max(found.latest, indexes[0] ?? 0) });
}

/** Those of these records that are in such a trajectory. */
export async function amongRelabelled(ledger: Ledger, indexes: number[]): Promise<number[]> {
  const { trajectories } = await relabelledTrajectories(ledger);
  if (trajectories.size === 0 || indexes.length === 0) return [];
  const rows = await ledger.database.query<{ index: number; chain: string }>(
    `SELECT hit AS "index", (SELECT chain FROM records WHERE "index" = hit) AS chain FROM unnest($1::bigint[]) AS hit`,
    [indexes],
  );
  return rows.flatMap(({ index, chain }) => (trajectories.has(chain) ? index : []));
}
