import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { witnessVerifierKey } from "../../core/crypto/cosignature.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { signerFromPem, type Signer } from "../../core/crypto/signature.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { decodeText } from "../../core/records/text.ts";
import { createOnce, makeFolder } from "../../ledger/keys/durable-files.ts";
import {
  createKeyFile,
  keepOutOfGitIfWritable,
  makeDataFolder,
  patternsOfFile,
} from "../../ledger/keys/secret-files.ts";

export interface Identity {
  name: string;
  signer: Signer;
  verifierKey: string;
  checkpointsFolder: string;
}

/** Reads the witness's key and name from its folder, or makes them on the first run. */
export function openIdentity(folder: string, name?: string): Identity {
  const checkpointsFolder = join(folder, "checkpoints");
  const privatePath = join(folder, "witness.key");
  const publicPath = join(folder, "witness.pub");
  if (existsSync(publicPath)) {
    // A key without its memory would cosign any history at all.
    const lost = [privatePath, checkpointsFolder].find((path) => !existsSync(path));
    if (lost) throw new HoldfastError("corrupt", `${lost} is missing. Start a new witness in an empty folder.`);
  } else {
    makeDataFolder(folder);
    makeFolder(checkpointsFolder);
    createKeyFile(privatePath);
    const { publicKey } = readWith(privatePath, signerFromPem);
    const chosen = name ?? `holdfast-witness/${sha256Hex(publicKey).slice(0, 16)}`;
    createOnce(publicPath, `${witnessVerifierKey(chosen, publicKey)}\n`);
  }
  keepOutOfGitIfWritable(folder, patternsOfFile("witness.key"));
  const signer = readWith(privatePath, signerFromPem);
  const key = readWith(publicPath, (text) => parseKeyFor("cosignature", text));
  if (key.publicKey !== signer.publicKey) {
    throw new HoldfastError("corrupt", `${publicPath} does not belong to ${privatePath}.`);
  }
  if (name !== undefined && name !== key.name) {
    throw new HoldfastError("invalid", `The witness in ${folder} is named ${key.name}, and a name cannot change.`);
  }
  return { name: key.name, signer, verifierKey: witnessVerifierKey(key.name, key.publicKey), checkpointsFolder };
}

function readWith<Value>(path: string, parse: (text: string) => Value): Value {
  const text = decodeText(readFileSync(path), { file: path });
  try {
    return parse(text);
  } catch (error) {
    throw new HoldfastError("corrupt", `${path}: ${messageOf(error)}`);
  }
}
