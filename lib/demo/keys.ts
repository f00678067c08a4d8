import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../core/crypto/hash.ts";
import { type Signer, signerFromPem } from "../core/crypto/signature.ts";
import { createKeyFile, makeDataFolder, makeSecretFolder } from "../ledger/keys/secret-files.ts";
import { ID_PATTERN } from "../core/records/names.ts";

/** Only the demo keeps its people's keys where the server can reach them. */
export function demoKeyFile(dataDir: string, holder: string): string {
  return join(dataDir, "demo-keys", `${holder}.pem`);
}

/** The key of one of the demo's authorities or agents, or undefined if it has none of that name. */
export function demoSigner(dataDir: string, holder: string): Signer | undefined {
  const file = demoKeyFile(dataDir, holder);
  return ID_PATTERN.test(holder) && existsSync(file) ? signerFromPem(readFileSync(file, "utf8")) : undefined;
}

export function makeDemoKeyFolder(dataDir: string): void {
  makeDataFolder(dataDir);
  makeSecretFolder(join(dataDir, "demo-keys"));
}

export function makeDemoSigner(dataDir: string, holder: string): Signer {
  makeDemoKeyFolder(dataDir);
  createKeyFile(demoKeyFile(dataDir, holder));
  return demoSigner(dataDir, holder)!;
}

/** Derived from the agent's key, so that the demo can show it again on each start. */
export function demoToken(signer: Signer): string {
  return `holdfast_${sha256Hex(signer.sign("holdfast/demo-token"))}`;
}
