import { existsSync } from "node:fs";
import type { Command } from "commander";
import { randomHex, sha256Hex } from "../../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../core/crypto/signature.ts";
import { createKeyFile } from "../../ledger/keys/secret-files.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { assertNoServerKey } from "../keys/key-file.ts";
import { newPassphrase, passphraseOption, type PassphraseOptions, withPassphrases } from "../keys/passphrase.ts";
import { protectKey } from "../keys/protected-key.ts";
import { print, printJson } from "../output.ts";

interface Options extends PassphraseOptions {
  out?: string;
  protect?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("keygen")
    .description("make a key pair and a bearer token, with the lines for the policy")
    .option("--out <file>", "write the private key to this new file rather than print it")
    .option("--protect", "ask for a passphrase that protects the key, as a person's voting key should be")
    .addOption(passphraseOption("protect the key with a passphrase from standard input").implies({ protect: true }))
    .option("--json", "print JSON")
    .action(keygen);
}

function taken(file: string): HoldfastError {
  return new HoldfastError("conflict", `${file} exists already, and a key is never overwritten.`);
}

async function keygen(options: Options): Promise<void> {
  const { out, protect, json } = options;
  if (out !== undefined && existsSync(out)) throw taken(out);
  if (out !== undefined && protect) assertNoServerKey(out);
  const pem = generatePrivateKeyPem();
  const { publicKey } = signerFromPem(pem);
  const privateKey = protect
    ? protectKey(pem, await withPassphrases(options, "--protect needs a passphrase.", newPassphrase))
    : pem;
  const token = `holdfast_${randomHex(32)}`;
  const tokenHash = `sha256:${sha256Hex(token)}`;
  if (out !== undefined && !createKeyFile(out, privateKey)) throw taken(out);
  if (json)
    return printJson({ publicKey, ...(out === undefined ? { privateKey } : { keyFile: out }), token, tokenHash });
  print(
    out === undefined
      ? `Private key (secret; save it as a file):\n${privateKey.trim()}`
      : `Private key (secret): ${out}`,
  );
  print(`Bearer token (secret, shown once): ${token}`);
  print("\nIn the policy, for an authority or an agent:");
  print(`  keys: ["${publicKey}"]`);
  print("For an agent, also:");
  print(`  tokens: ["${tokenHash}"]`);
}
