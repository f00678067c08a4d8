import { equalBytes } from "../../core/crypto/encoding.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { encryptReleased } from "../content/encrypt-released.ts";
import type { Database } from "../database/database.ts";
import type { Keyring } from "../keys/keyring.ts";
import { Ledger } from "../ledger.ts";
import { finishMove, freeze, moveOf, thaw } from "../database/moved.ts";
import { readHead } from "../read/read-head.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { backUp } from "./back-up.ts";
import { sideTables } from "./format.ts";
import { openBackup } from "./read-backup.ts";
import { ALREADY_FOUNDED, restore } from "./restore.ts";

export interface Moving {
  from: Database;
  to: Database;
  keyring: Keyring;
  /** The same for every run that means the same database. It is stored as a hash. */
  destination: string;
}

/**
 * The source is frozen before anything is copied, so at no moment can both take a record. After a crash it stays
 * frozen, and the same command finishes the move. Gives the number of records.
 */
export async function moveLedger({ from, to, keyring, destination }: Moving): Promise<number> {
  const first = await readHead(from, keyring);
  if (!first) throw new HoldfastError("not_found", `There is no embedded ledger in ${keyring.dataDir}.`);
  const target = sha256Hex(destination);
  const earlier = await moveOf(from);
  const [last] = await to.query<{ leaf: Uint8Array }>(`SELECT leaf FROM records WHERE "index" = $1`, [
    first.last.index,
  ]);
  if (earlier && last && equalBytes(last.leaf, first.last.leaf)) {
    await finishMove(from);
    return first.tree.size;
  }
  if (earlier?.isFinished) {
    throw new HoldfastError("conflict", "This ledger has already moved to PostgreSQL. A second copy would fork it.");
  }
  if (earlier && earlier.target !== target) {
    throw new HoldfastError("conflict", "A move to another database was begun. Finish it, with that DATABASE_URL.");
  }
  if ((await to.query("SELECT FROM records LIMIT 1")).length > 0) throw new HoldfastError("conflict", ALREADY_FOUNDED);

  await encryptReleased(from, keyring, first.governance);
  if (!earlier) await freeze(from, { target, tables: ["records", ...(await sideTables(from))] });
  let mayThaw = !earlier;
  try {
    const source = new Ledger(from, keyring, (await readHead(from, keyring))!);
    const backup = await openBackup(backUp(source).lines);
    const records = await restore(backup, { database: to, keyring, beforeCommit: () => (mayThaw = false) });
    await finishMove(from);
    return records;
  } catch (error) {
    if (mayThaw) await thaw(from);
    throw error;
  }
}
