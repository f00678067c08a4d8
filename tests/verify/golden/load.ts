import { readFileSync } from "node:fs";
import { CompactRange } from "../../../lib/core/crypto/merkle.ts";
import { governanceFrom, seal } from "../../../lib/core/transitions/seal.ts";
import { applyToGovernance } from "../../../lib/core/governance/apply.ts";
import { Batch } from "../../../lib/ledger/write/batch.ts";
import { openDatabase } from "../../../lib/ledger/database/open.ts";
import { sealOf } from "../../../lib/ledger/read/head.ts";
import { Keyring } from "../../../lib/ledger/keys/keyring.ts";
import { ledgerIn } from "../../../lib/ledger/open.ts";
import { memoryRowKey } from "../../../lib/ledger/cache/memory-lookups.ts";
import { goldenLines } from "../forge.ts";
import { writeGateKeys } from "./keys.ts";
import { Vault } from "../../../lib/ledger/content/vault.ts";

/** Puts the golden ledger's rows in an empty database, and opens it. */
export async function loadGolden(location, options) {
  writeGateKeys(location.dataDir);
  const [database, keyring, tree] = [await openDatabase(location), new Keyring(location.dataDir), new CompactRange()];
  const batch = new Batch({ index: -1, leaf: new Uint8Array() });
  const stored = readFileSync(new URL("semantics-1/payloads.jsonl", import.meta.url), "utf8");
  const payloads = new Map(
    stored
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  let governance;
  for (const { record } of goldenLines().slice(1)) {
    const sealed = seal(record);
    if (record.kind === "founding") governance = governanceFrom(sealed);
    else if (record.chain === "#governance") governance = applyToGovernance(governance, record, sealed.root);
    const key = record.effect?.type === "memory.write" ? memoryRowKey(record.terms.key) : undefined;
    batch.add({ sealed, payload: payloads.get(record.index), key }, tree);
  }
  await batch.commit(new Vault(database, keyring), {
    seal: sealOf({ tree, governance }, keyring),
    gateKey: governance.gateKey,
  });
  return ledgerIn(database, keyring, options);
}
