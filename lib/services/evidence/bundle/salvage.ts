import { signCheckpoint } from "../../../core/crypto/checkpoint.ts";
import { sha256Hex } from "../../../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../../core/crypto/signature.ts";
import type { Database } from "../../../ledger/database/database.ts";
import { originOf } from "../../../ledger/read/head.ts";
import { BUNDLE_VERSION } from "../../../core/verify/bundle.ts";
import type { Bundle } from "./export-bundle.ts";
import { wholeLines, withHeader } from "./write-lines.ts";
import { Store } from "../../../ledger/read/store.ts";
import { treeOfStoredLeaves } from "../../../ledger/read/bundle-rows.ts";

/**
 * Every record of a ledger that was altered so that it no longer opens, for `verify` to name the fault. The gate's key
 * must not vouch for rows that it did not seal, so a throwaway key signs the checkpoint and the bundle cannot pass.
 */
export async function salvageBundle(database: Database, knownOrigin: string | undefined): Promise<Bundle> {
  const { tree, size } = await treeOfStoredLeaves(database);
  const [first] = await new Store(database).rowsAt([0]);
  const origin = knownOrigin ?? originOf({ ledger: sha256Hex(first?.bytes ?? "") });
  const checkpoint = signCheckpoint({ origin, size, root: tree.root() }, [signerFromPem(generatePrivateKeyPem())]);
  const lines = withHeader({ holdfast: BUNDLE_VERSION, checkpoint, marked: true }, wholeLines(database, size));
  return { checkpoint, records: tree.size, witnesses: [], lines };
}
