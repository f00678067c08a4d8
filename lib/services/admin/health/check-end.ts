import { type Head, sealOf } from "../../../ledger/read/head.ts";
import type { Fault } from "../../../ledger/integrity/damage.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { readHead } from "../../../ledger/read/read-head.ts";
import { isHoldfastError } from "../../../core/records/errors.ts";

/** The seal on a walk's last record, and any row after it that the gate did not write. */
export async function checkEnd({ database, keyring }: Ledger, head: Head): Promise<Fault[]> {
  const last = head.tree.size - 1;
  const [row] = await database.query<{ seal: string | null }>(`SELECT seal FROM records WHERE "index" = $1`, [last]);
  if (!row) return [];
  if (row.seal !== sealOf(head, keyring)) return [{ index: last, problem: "does not bear the gate's seal" }];
  try {
    await readHead(database, keyring, head);
    return [];
  } catch (error) {
    if (!isHoldfastError(error, "corrupt")) throw error;
    // Damage at or before `last` is the walk's to name.
    const index = Number(error.details.index);
    return index > last ? [{ index, problem: "does not extend the ledger that the gate sealed" }] : [];
  }
}

/** Why the ledger would not open if the server started now, as when a governance record was altered. */
export async function whyUnopenable({ database, keyring }: Ledger): Promise<string | undefined> {
  try {
    await readHead(database, keyring);
    return undefined;
  } catch (error) {
    if (isHoldfastError(error, "corrupt")) return error.message;
    throw error;
  }
}
