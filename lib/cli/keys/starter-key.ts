// The voting key of `init --starter`. An agent's scripts run under the same account, so the file alone must not vote.
import { existsSync, fstatSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../core/crypto/signature.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { createKeyFile, makeSecretFolder } from "../../ledger/keys/secret-files.ts";
import { configFolder } from "../../sdk/local/credentials.ts";
import { shellWord, warn } from "../output.ts";
import { type KeyFile, openKeyFile, protectInPlace, readKeyFile, unlock } from "./key-file.ts";
import { hasPassphraseSource, newPassphrase, type PassphraseOptions, withPassphrases } from "./passphrase.ts";
import { protectKey } from "./protected-key.ts";

export interface StarterKeyOptions extends PassphraseOptions {
  person: string;
  plainKey?: boolean;
  passkey?: boolean;
}

export interface StarterKey {
  keyFile: string;
  publicKey: string;
  /** `generated`: by a passphrase that was made up just now. `earlier`: by one that nobody has typed in this run. */
  protection: "none" | "chosen" | "generated" | "earlier";
}

const NEED = "Your voting key needs a passphrase.";

function keyFileOf(person: string): string {
  return join(configFolder(), `${person}.key`);
}

export function passphraseCommand(keyFile: string): string {
  return `holdfast passphrase --key ${shellWord(keyFile)}`;
}

export function plainKeyWarning(keyFile: string): string {
  return `Your voting key has no passphrase, so any script that you run can vote with it. To set one: ${passphraseCommand(keyFile)}`;
}

/** A key is made once, and never replaced. Undefined if the person will have a passkey instead. */
export async function setUpStarterKey(options: StarterKeyOptions): Promise<StarterKey | undefined> {
  if (options.passkey) return undefined;
  const keyFile = keyFileOf(options.person);
  if (existsSync(keyFile)) return reuse(await readKeyFile(keyFile), options);
  if (options.plainKey) return { ...create(keyFile), protection: "none" };
  if (!hasPassphraseSource(options)) return createUnattended(keyFile);
  const passphrase = await withPassphrases(options, NEED, (source) => {
    if (source.isPerson) {
      warn("Your vote changes the rules, so your agent's scripts must not be able to cast it.");
      warn("Choose a passphrase for your voting key, and keep it safe: a lost one cannot be recovered.");
      warn("Or press Enter, to use a passkey in the browser instead.");
    }
    return newPassphrase(source, { mayDecline: true });
  });
  return passphrase === "" ? undefined : { ...create(keyFile, passphrase), protection: "chosen" };
}

function create(keyFile: string, passphrase?: string): Omit<StarterKey, "protection"> {
  const pem = generatePrivateKeyPem();
  makeSecretFolder(configFolder());
  if (!createKeyFile(keyFile, passphrase === undefined ? pem : protectKey(pem, passphrase)))
    throw new HoldfastError("conflict", `Another command made ${keyFile} meanwhile. Run this again to use that key.`);
  return { keyFile, publicKey: signerFromPem(pem).publicKey };
}

/**
 * Any way to claim the vote later would be open to a script too, so the secret goes to whoever runs this, and to no
 * file. It is shown at once, since a founding that fails still leaves the key. Standard output is what scripts save.
 */
function createUnattended(keyFile: string): StarterKey {
  const passphrase = randomHex(12).match(/.{4}/g)!.join("-");
  const made = create(keyFile, passphrase);
  warn("There is no terminal to ask at, so your voting key got a random passphrase. It is shown only this once:");
  warn(`\n  ${passphrase}\n`);
  if (fstatSync(process.stderr.fd).isFile())
    warn("This output is going to a file. A script that reads it can vote, until you change the passphrase.");
  return { ...made, protection: "generated" };
}

async function reuse(key: KeyFile, options: StarterKeyOptions): Promise<StarterKey> {
  const { path: keyFile, publicKey } = key;
  if (key.isProtected && options.plainKey) {
    throw new HoldfastError(
      "conflict",
      `${keyFile} has a passphrase, which stays. Drop --plain-key, or give another --person.`,
    );
  }
  if (publicKey === undefined)
    return { keyFile, publicKey: signerFromPem(await openKeyFile(keyFile, options)).publicKey, protection: "chosen" };
  if (options.plainKey || !hasPassphraseSource(options))
    return { keyFile, publicKey, protection: key.isProtected ? "earlier" : "none" };
  return withPassphrases(options, NEED, async (source): Promise<StarterKey> => {
    if (key.isProtected) {
      // A ledger that is founded on a key which nobody can open could never change.
      if (source.isPerson) warn("You have a voting key already. If its passphrase is lost, move the file away first.");
      await unlock(key, source);
      return { keyFile, publicKey, protection: "chosen" };
    }
    if (source.isPerson)
      warn(`Any script that you run can vote with ${keyFile}. Give it a passphrase, or press Enter to leave it.`);
    const passphrase = await newPassphrase(source, { mayDecline: true });
    if (passphrase !== "") protectInPlace(keyFile, { pem: key.text, passphrase });
    return { keyFile, publicKey, protection: passphrase === "" ? "none" : "chosen" };
  });
}

/** The files in the configuration folder that vote on this policy with no passphrase. */
export async function plainStarterKeys({ authorities = {} }: Policy): Promise<string[]> {
  const found: string[] = [];
  for (const [person, { keys }] of Object.entries(authorities)) {
    const key = await readKeyFile(keyFileOf(person)).catch(() => undefined);
    if (key && !key.isProtected && keys.includes(key.publicKey!)) found.push(key.path);
  }
  return found;
}
