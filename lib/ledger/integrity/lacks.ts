import type { Checkpoint } from "../../core/crypto/checkpoint.ts";
import { verifyConsistency } from "../../core/crypto/merkle-verify.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { Head } from "../read/head.ts";
import { consistencyProof } from "../read/merkle-proof.ts";
import type { Store } from "../read/store.ts";

/** Is this a head that the ledger never had, or has lost? */
export async function lacks(
  store: Store,
  { tree }: Head,
  { size, root }: Omit<Checkpoint, "origin">,
): Promise<boolean> {
  if (size > tree.size) return true;
  try {
    const proof = await consistencyProof({ from: size, size: tree.size }, store.nodes);
    return !verifyConsistency({ oldSize: size, oldRoot: root, size: tree.size, root: tree.root(), proof });
  } catch (error) {
    // A row that is missing from the midst is no rollback. What it casts doubt on is refused by itself.
    if (isHoldfastError(error, "corrupt")) return false;
    throw error;
  }
}
