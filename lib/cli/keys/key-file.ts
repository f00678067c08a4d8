import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { signerFromPem } from "../../core/crypto/signature.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { readTextFile } from "../../importers/text.ts";
import { replaceFile } from "../../ledger/keys/durable-files.ts";
import { keepOutOfGit, patternsOfFile } from "../../ledger/keys/secret-files.ts";
import { configFolder } from "../../sdk/local/credentials.ts";
import { oneLine, warn } from "../output.ts";
import { type PassphraseOptions, type PassphraseSource, triesOf, withPassphrases } from "./passphrase.ts";
import { isProtected, protectKey, statedPublicKey, unprotectKey } from "./protected-key.ts";

export interface KeyFile {
  path: string;
  text: string;
  isProtected: boolean;
  /** Absent from a key that another program protected. */
  publicKey?: string;
}

function publicKeyOf(path: string, pem: string): string {
  try {
    return signerFromPem(pem).publicKey;
  } catch (error) {
    throw new HoldfastError("invalid", `${path}: ${messageOf(error)}`);
  }
}

/** A bare name that is not in this folder, such as the `me.key` that the dashboard suggests, is the starter's key. */
function locate(given: string): string {
  const saved = join(configFolder(), given);
  return given === basename(given) && !existsSync(given) && existsSync(saved) ? saved : given;
}

export async function readKeyFile(given: string): Promise<KeyFile> {
  const path = locate(given);
  const text = await readTextFile(path);
  if (isProtected(text)) return { path, text, isProtected: true, publicKey: statedPublicKey(text) };
  return { path, text, isProtected: false, publicKey: publicKeyOf(path, text) };
}

/** The private key as plain PEM. Only a protected key asks for anything. */
export async function unlock(key: KeyFile, source: PassphraseSource): Promise<string> {
  if (!key.isProtected) return key.text;
  for (let left = triesOf(source); left > 0; left -= 1) {
    const pem = unprotectKey(key.text, await source.next(`Passphrase for ${oneLine(key.path)}: `));
    if (pem === undefined) {
      if (left > 1) warn("Wrong passphrase. Try again.");
      continue;
    }
    const publicKey = publicKeyOf(key.path, pem);
    if (publicKey === (key.publicKey ?? publicKey)) return pem;
    throw new HoldfastError("invalid", `${key.path} was altered: its "Public key" line is not that of its key.`);
  }
  throw new HoldfastError("unauthenticated", `Wrong passphrase for ${key.path}, or the file is damaged.`);
}

export async function openKeyFile(path: string, options: PassphraseOptions): Promise<string> {
  const key = await readKeyFile(path);
  if (!key.isProtected) return key.text;
  return withPassphrases(options, `${key.path} is protected by a passphrase.`, (source) => unlock(key, source));
}

/** A server starts with nobody there to type, so a passphrase on its key would lock it out. */
export function assertNoServerKey(path: string): void {
  if (!/^(gate.*|witness)\.key$/.test(basename(path))) return;
  throw new HoldfastError(
    "invalid",
    `${path} is named as a gate's or a witness's key, which cannot have a passphrase.`,
  );
}

/** A crash leaves the old file or the new one. A link to it stays a link. */
export function protectInPlace(path: string, { pem, passphrase }: { pem: string; passphrase: string }): void {
  const target = realpathSync(path);
  const text = protectKey(pem, passphrase);
  // This may be the only copy of the key.
  if (unprotectKey(text, passphrase) === undefined)
    throw new HoldfastError("unavailable", `This build of Node cannot open a protected key, so ${path} is unchanged.`);
  keepOutOfGit(dirname(target), patternsOfFile(basename(target)));
  replaceFile(target, text, { flush: true, mode: 0o600 });
}
