// Is a trajectory erased? Governance knows what motions erased, and each chain what retention did.
import { erasedBy } from "../../core/governance/erasure.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { ExpiryRecord } from "../../core/records/record.ts";
import type { Database } from "../database/database.ts";
import type { Head } from "./head.ts";
import { parseKind } from "./parse.ts";
import type { Store } from "./store.ts";

export type Erasure = { by: "motion" } | { by: "retention"; record: ExpiryRecord };

/** The ledger is one. */
interface Source {
  store: Store;
  head: Head;
}

/** The `key` of a trajectory's expiry. */
export function expiryKey(trajectory: string): string {
  return `expiry:${trajectory}`;
}

/** The `key` of the confirmations of the date. */
export const DATE_KEY = "date";

/** A halt may repeat the expiries of a policy that was lost with them. */
function mayHaveExpiries({ history, halts }: Governance): boolean {
  return halts.length > 0 || history.some(({ policy }) => policy.retention?.max);
}

/** The trajectories that retention erased in a range of indexes. */
export async function expiriesBetween(
  { database, governance }: { database: Database; governance: Governance },
  { from, to }: { from: number; to: number },
): Promise<string[]> {
  if (!mayHaveExpiries(governance)) return [];
  const sql = `SELECT chain FROM records WHERE kind = 'expiry' AND "index" >= $1 AND "index" < $2 ORDER BY "index"`;
  return (await database.query<{ chain: string }>(sql, [from, to])).map(({ chain }) => chain);
}

const indexesOf = new WeakMap<object, ReadonlyMap<string, number>>();

/** Each trajectory that governance has erased, with the index of the vote or halt that did it. */
export function erasureIndexes({ revocations, motions, halts }: Governance): ReadonlyMap<string, number> {
  const known = indexesOf.get(revocations.erased);
  if (known) return known;
  const indexes = new Map<string, number>();
  const note = (ids: readonly string[], index: number): void => {
    for (const id of ids) indexes.set(id, Math.min(index, indexes.get(id) ?? index));
  };
  for (const { record, closed, votes } of motions.values()) {
    if (closed?.status === "ratified") note(erasedBy(record.body, votes.at(-1) ?? {}), closed.index);
  }
  for (const { lost, index } of halts) note(lost?.erased ?? [], index);
  indexesOf.set(revocations.erased, indexes);
  return indexes;
}

/** Those of the trajectories that are erased at `head`, and by what. With a fold at hand, `isErased` says the same. */
export async function erasuresAmong({ store, head }: Source, ids: Iterable<string>): Promise<Map<string, Erasure>> {
  const { revocations } = head.governance;
  const wanted = [...new Set(ids)];
  const erasures = new Map<string, Erasure>();
  for (const id of wanted) if (revocations.erased.has(id)) erasures.set(id, { by: "motion" });
  if (!mayHaveExpiries(head.governance)) return erasures;
  const rows = await store.rowsOfKeys(wanted.map(expiryKey), head.tree.size);
  for (const record of parseKind("expiry", rows)) erasures.set(record.chain, { by: "retention", record });
  return erasures;
}

export async function erasureOf(source: Source, id: string): Promise<Erasure | undefined> {
  return (await erasuresAmong(source, [id])).get(id);
}

/** Changes whenever a trajectory is erased, and is empty until one is. */
export async function erasureStamp({ store, head }: Source): Promise<string> {
  const [latest] = await store.rows({ kinds: ["expiry"], to: head.tree.size, newestFirst: true, limit: 1 });
  const { size } = head.governance.revocations.erased;
  return size === 0 && !latest ? "" : `${size} ${latest?.index}`;
}
