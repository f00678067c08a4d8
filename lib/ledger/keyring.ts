import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../crypto/hash.ts";
import { generatePrivateKeyPem, type Signer, signerFromPem } from "../crypto/signature.ts";
import { decodeText } from "../importers/text.ts";
import { HoldfastError, messageOf } from "../records/errors.ts";
import { createOnce, makeFolder } from "./durable-files.ts";

const FIRST_KEY = "gate.key";
/** `gate.key`, and successors such as `gate-2027.key`. */
const KEY_FILE = /^gate.*\.key$/;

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
    makeFolder(this.dataDir);
    createOnce(join(this.dataDir, FIRST_KEY), generatePrivateKeyPem(), 0o600);
    return this.#read(FIRST_KEY);
  }

  /** Looks in the folder again for a key that it has not seen, so a successor needs no restart. */
  find(publicKey: string): Signer | undefined {
    if (!this.#signers.has(publicKey)) for (const file of this.#files()) this.#read(file);
    return this.#signers.get(publicKey);
  }

  signer(publicKey: string): Signer {
    const signer = this.find(publicKey);
    if (signer) return signer;
    throw new HoldfastError("unavailable", `No gate*.key in ${this.dataDir} holds the ledger's gate key ${publicKey}.`);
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
      throw new HoldfastError("invalid", `${path}: ${messageOf(error)}`);
    }
  }
}
