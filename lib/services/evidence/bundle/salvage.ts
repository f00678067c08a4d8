import { signCheckpoint } from "../../../core/crypto/checkpoint.ts";
import { sha256Hex } from "../../../core/crypto/hash.ts";
import { CompactRange } from "../../../core/crypto/merkle.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../../core/crypto/signature.ts";
import type { Database } from "../../../ledger/database/database.ts";
import { originOf } from "../../../ledger/read/head.ts";
import { BUNDLE_VERSION } from "../../../core/verify/bundle.ts";
import type { Bundle } from "./export-bundle.ts";
import { headerLine, wholeLines } from "./write-lines.ts";

const LEAVES_AT_ONCE = 10_000;

/**
 * Every record of a ledger that was altered so that it no longer opens, for `verify` to name the fault. The gate's key
 * must not vouch for rows that it did not seal, so a throwaway key signs the checkpoint and the bundle cannot pass.
 */
export async function salvageBundle(database: Database, knownOrigin: string | undefined): Promise<Bundle> {
  const tree = new CompactRange();
  let size = 0;
  for (let isDone = false; !isDone;) {
    const sql = `SELECT "index", leaf FROM records WHERE "index" >= $1 ORDER BY "index" LIMIT ${LEAVES_AT_ONCE}`;
    const rows = await database.query<{ index: number; leaf: Uint8Array }>(sql, [size]);
    for (const { leaf } of rows) if (leaf.length === 32) tree.append(leaf);
    size = (rows.at(-1)?.index ?? size - 1) + 1;
    isDone = rows.length < LEAVES_AT_ONCE;
  }
  const [first] = await database.query<{ bytes: string }>(`SELECT bytes FROM records WHERE "index" = 0`);
  const origin = knownOrigin ?? originOf({ ledger: sha256Hex(first?.bytes ?? "") });
  const checkpoint = signCheckpoint({ origin, size, root: tree.root() }, [signerFromPem(generatePrivateKeyPem())]);
  async function* lines(): AsyncGenerator<string> {
    yield headerLine({ holdfast: BUNDLE_VERSION, checkpoint, marked: true });
    yield* wholeLines(database, size);
  }
  return { checkpoint, records: tree.size, witnesses: [], lines: lines() };
}
