// Is a trajectory erased? Governance knows what motions erased, and each chain what retention did.
import type { ExpiryRecord } from "../../core/records/record.ts";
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

/** Those of the trajectories that are erased at `head`, and by what. With a fold at hand, `isErased` says the same. */
export async function erasuresAmong({ store, head }: Source, ids: Iterable<string>): Promise<Map<string, Erasure>> {
  const { revocations, history } = head.governance;
  const wanted = [...new Set(ids)];
  const erasures = new Map<string, Erasure>();
  for (const id of wanted) if (revocations.erased.has(id)) erasures.set(id, { by: "motion" });
  if (!history.some(({ policy }) => policy.retention?.max)) return erasures;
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
