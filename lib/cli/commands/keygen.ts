import type { Command } from "commander";
import { randomHex, sha256Hex } from "../../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../core/crypto/signature.ts";
import { createKeyFile } from "../../ledger/keys/secret-files.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  program
    .command("keygen")
    .description("make a key pair and a bearer token, with the lines for the policy")
    .option("--out <file>", "write the private key to this new file rather than print it")
    .option("--json", "print JSON")
    .action(keygen);
}

function keygen({ out, json }: { out?: string; json?: boolean }): void {
  const privateKey = generatePrivateKeyPem();
  const { publicKey } = signerFromPem(privateKey);
  const token = `holdfast_${randomHex(32)}`;
  const tokenHash = `sha256:${sha256Hex(token)}`;
  if (out !== undefined && !createKeyFile(out, privateKey)) {
    throw new HoldfastError("conflict", `${out} exists already, and a key is never overwritten.`);
  }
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
