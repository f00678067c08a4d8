import { existsSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "../core/crypto/canonical.ts";
import { CompactRange } from "../core/crypto/merkle.ts";
import { verifierKey } from "../core/crypto/verifier-key.ts";
import { foundingRecord, governanceFrom, seal } from "../core/transitions/seal.ts";
import { type Governance, versionOf } from "../core/governance/state.ts";
import { validatePolicy } from "../core/policy/validate/validate.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { Policy } from "../core/records/policy.ts";
import { Batch } from "./write/batch.ts";
import { encryptReleased } from "./content/encrypt-released.ts";
import { Vault } from "./content/vault.ts";
import type { Database } from "./database/database.ts";
import { type DatabaseLocation, openDatabase } from "./database/open.ts";
import { createOnce } from "./keys/durable-files.ts";
import { assertFolderFits } from "./integrity/folder-identity.ts";
import { originOf, sealOf } from "./read/head.ts";
import { haltIfRolledBack } from "./integrity/rollback.ts";
import { Keyring } from "./keys/keyring.ts";
import { Ledger, type LedgerOptions } from "./ledger.ts";
import { assertNotMoved } from "./database/moved.ts";
import { readHead } from "./read/read-head.ts";

/** The key that an auditor pins. It names the ledger and the gate's first key; the ledger names any successor. */
export function verifierKeyOf(governance: Governance): string {
  return verifierKey(originOf(governance), versionOf(governance, 1).gateKey);
}

/** The ledger in an open database, or undefined if none has been founded there. It is halted if it went back. */
export async function ledgerIn(
  database: Database,
  keyring: Keyring,
  options?: LedgerOptions,
): Promise<Ledger | undefined> {
  await assertNotMoved(database);
  const head = await readHead(database, keyring);
  if (!head) return undefined;
  assertFolderFits(keyring.dataDir, head.governance);
  // Written here rather than at founding, so that a crash in between, or a new replica, is not left without it.
  const path = join(keyring.dataDir, "verifier.key");
  if (!existsSync(path)) createOnce(path, `${verifierKeyOf(head.governance)}\n`);
  await encryptReleased(database, keyring, head.governance);
  const ledger = new Ledger(database, keyring, head, options);
  await haltIfRolledBack(ledger);
  return ledger;
}

/** Opens a ledger that exists. A mistyped folder is refused, and is not made. */
export async function openLedger(location: DatabaseLocation, options?: LedgerOptions): Promise<Ledger> {
  const keyring = new Keyring(location.dataDir);
  const missing = new HoldfastError(
    "not_found",
    `There is no ledger in ${location.dataDir}. Found one with holdfast init.`,
  );
  // Only the database can tell a ledger whose key is lost from no ledger.
  const hasDatabase = location.databaseUrl || existsSync(join(location.dataDir, "database", "PG_VERSION"));
  if (keyring.isEmpty && !hasDatabase) throw missing;
  const database = await openDatabase(location);
  try {
    const ledger = await ledgerIn(database, keyring, options);
    if (!ledger) throw missing;
    return ledger;
  } catch (error) {
    await database.close();
    throw error;
  }
}

export interface Founding extends LedgerOptions {
  policy: Policy;
  /** Fixes the founding digest beforehand. The default is now. */
  time?: string;
}

function alreadyFounded(): HoldfastError {
  return new HoldfastError("conflict", "A ledger is already founded here. Its policy changes only by amendment.");
}

export async function assertUnfounded(database: Database, keyring: Keyring): Promise<void> {
  if ((await database.query("SELECT 1 FROM records LIMIT 1")).length > 0) throw alreadyFounded();
  assertFolderFits(keyring.dataDir, undefined);
}

/** Writes record 0, once. The gate's key is on disk before it. */
export async function foundLedger(database: Database, keyring: Keyring, founding: Founding): Promise<Ledger> {
  const policy = JSON.parse(canonicalJson(validatePolicy(founding.policy, { needsAuthorities: true }))) as Policy;
  await assertUnfounded(database, keyring);
  const gate = keyring.first().publicKey;
  if ((policy.gate?.key ?? gate) !== gate) {
    throw new HoldfastError(
      "invalid",
      "gate.key in the policy is not the key in the data folder. Leave it out at founding.",
    );
  }
  const time = founding.time ?? new Date((founding.clock ?? Date.now)()).toISOString();
  const sealed = seal(foundingRecord({ policy, gate, time }));
  const tree = new CompactRange();
  const batch = new Batch({ index: -1, leaf: new Uint8Array() });
  batch.add({ sealed }, tree);
  const gateSeal = sealOf({ tree, governance: governanceFrom(sealed) }, keyring);
  await batch.commit(new Vault(database, keyring), { seal: gateSeal, gateKey: gate }).catch((error: unknown) => {
    throw (error as { code?: string }).code === "23505" ? alreadyFounded() : error;
  });
  return (await ledgerIn(database, keyring, founding))!;
}
