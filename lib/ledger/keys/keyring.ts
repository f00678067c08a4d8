import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/crypto/hash.ts";
import { type Signer, signerFromPem } from "../../core/crypto/signature.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import { decodeText } from "../../core/records/text.ts";
import { createKeyFile, keepOutOfGit, keepOutOfGitIfWritable, makeDataFolder } from "./secret-files.ts";

const FIRST_KEY = "gate.key";
/** `gate.key`, and successors such as `gate-2027.key`. */
const KEY_FILE = /^gate.*\.key$/;
const KEY_PATTERNS = ["/gate*.key", "/gate*.key.*.tmp"];

/** Whether the error says that the gate's key is missing from its folder, or cannot be read. */
export function isLostKey(error: unknown): error is HoldfastError & { details: { lostKey: true } } {
  return isHoldfastError(error) && error.details.lostKey === true;
}

/** The gate's private keys in a data folder. The ledger says which of them is in force. */
export class Keyring {
  readonly dataDir: string;
  readonly #signers = new Map<string, Signer>();
  readonly #secrets = new Map<string, Uint8Array>();

  constructor(dataDir: string) {
    this.dataDir = dataDir;
  }

  get isEmpty(): boolean {
    return this.#files().length === 0;
  }

  /** The key to found a ledger with, made if there is none yet. */
  first(): Signer {
    makeDataFolder(this.dataDir);
    const path = join(this.dataDir, FIRST_KEY);
    (existsSync(path) ? keepOutOfGitIfWritable : keepOutOfGit)(this.dataDir, KEY_PATTERNS);
    createKeyFile(path);
    return this.#read(FIRST_KEY);
  }

  /** Looks in the folder again for a key that it has not seen, so a successor needs no restart. */
  find(publicKey: string): Signer | undefined {
    const files = this.#signers.has(publicKey) ? [] : this.#files();
    // They may have been copied in, or made by a release that did not keep them out of git.
    if (files.length > 0) keepOutOfGitIfWritable(this.dataDir, KEY_PATTERNS);
    for (const file of files) this.#read(file);
    return this.#signers.get(publicKey);
  }

  signer(publicKey: string): Signer {
    const signer = this.find(publicKey);
    if (signer) return signer;
    const cause = `No gate*.key in ${this.dataDir} holds the ledger's gate key ${publicKey}.`;
    const message = `${cause} The ledger is there, but cannot be written without it. Put gate.key back from a copy.`;
    throw new HoldfastError("unavailable", message, { lostKey: true });
  }

  /** Ed25519 is deterministic and this signature is never shown, so every holder of the key derives the same secret. */
  secret(publicKey: string, purpose: string): Uint8Array {
    const name = `${publicKey} ${purpose}`;
    let secret = this.#secrets.get(name);
    if (!secret)
      this.#secrets.set(name, (secret = sha256(this.signer(publicKey).sign(`holdfast/secret/v1\n${purpose}`))));
    return secret;
  }

  #files(): string[] {
    return existsSync(this.dataDir) ? readdirSync(this.dataDir).filter((name) => KEY_FILE.test(name)) : [];
  }

  #read(file: string): Signer {
    const path = join(this.dataDir, file);
    try {
      const signer = signerFromPem(decodeText(readFileSync(path)));
      this.#signers.set(signer.publicKey, signer);
      return signer;
    } catch (error) {
      throw new HoldfastError("invalid", `${path}: ${messageOf(error)}`, { lostKey: true });
    }
  }
}
