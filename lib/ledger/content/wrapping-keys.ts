// Content keys are wrapped by a random key, one for each gate key there has been. The gate key in force holds them all.
import { createSecretKey, type KeyObject } from "node:crypto";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Database } from "../database/database.ts";
import type { Keyring } from "../keys/keyring.ts";
import { randomKey, unwrap, wrap } from "./cipher.ts";

export interface Wrapper {
  id: number;
  /** The gate key under which it wraps new content keys. No earlier gate key has ever held it. */
  madeFor: string;
  key: KeyObject;
}

export interface WrapperRow {
  id: number;
  made_for: string;
  held_by: string;
  wrapped: Uint8Array;
}

/** A wrapper, and the rows that must be stored with whatever uses it. */
export interface Wrapping {
  wrapper: Wrapper;
  rows: WrapperRow[];
}

const holderOf = (keyring: Keyring, gateKey: string): KeyObject => createSecretKey(keyring.secret(gateKey, "content"));
const contextOf = (id: number, madeFor: string): string => `wrapping key ${id} ${madeFor}`;

function rowOf({ id, madeFor, key }: Wrapper, keyring: Keyring, gateKey: string): WrapperRow {
  const wrapped = wrap(holderOf(keyring, gateKey), contextOf(id, madeFor), key);
  return { id, made_for: madeFor, held_by: gateKey, wrapped };
}

export function newWrapping(keyring: Keyring, gateKey: string, id: number): Wrapping {
  const wrapper = { id, madeFor: gateKey, key: randomKey() };
  return { wrapper, rows: [rowOf(wrapper, keyring, gateKey)] };
}

export class WrappingKeys {
  readonly #database: Database;
  readonly #keyring: Keyring;
  /** Only those that were read from the database, so none of a commit that failed. */
  readonly #opened = new Map<number, Wrapper>();
  #current?: Wrapper;
  #first?: Wrapper;

  constructor(database: Database, keyring: Keyring) {
    this.#database = database;
    this.#keyring = keyring;
  }

  /** Undefined if its row is gone or was altered. */
  async byId(id: number): Promise<Wrapper | undefined> {
    if (this.#opened.has(id)) return this.#opened.get(id);
    const row = (await this.#rows()).find((one) => one.id === id);
    return row && this.#open(row);
  }

  /**
   * For a commit that leaves `gateKey` in force. If that key is new, a new wrapper numbered `id` comes with it, and all
   * earlier ones are wrapped again for it, so the succession and the means to read old content commit together.
   */
  async forCommit(gateKey: string, id: number): Promise<Wrapping> {
    if (this.#current?.madeFor === gateKey) return { wrapper: this.#current, rows: [] };
    const rows = await this.#rows();
    const last = rows.at(-1);
    this.#current = last?.made_for === gateKey && last.held_by === gateKey ? this.#open(last) : undefined;
    if (this.#current) return { wrapper: this.#current, rows: [] };
    // A row that cannot be opened is left as it is.
    const earlier = rows.flatMap((row) => (this.#keyring.find(row.held_by) && this.#open(row)) ?? []);
    const made = newWrapping(this.#keyring, gateKey, id);
    return { ...made, rows: [...made.rows, ...earlier.map((wrapper) => rowOf(wrapper, this.#keyring, gateKey))] };
  }

  /** For what is stored outside the ledger's commits. */
  async latest(gateKey: string): Promise<Wrapper> {
    return this.#current?.madeFor === gateKey ? this.#current : this.#needed((await this.#rows()).at(-1));
  }

  /** The same on every replica, after a restore, and after the gate's key was succeeded. */
  async lastingSecret(purpose: string): Promise<Uint8Array> {
    this.#first ??= this.#needed((await this.#rows())[0]);
    return hmacSha256(this.#first.key.export(), `holdfast/lasting-secret/v1\n${purpose}`);
  }

  #rows(): Promise<WrapperRow[]> {
    return this.#database.query("SELECT * FROM wrapping_keys ORDER BY id");
  }

  #needed(row: WrapperRow | undefined): Wrapper {
    const wrapper = row && this.#open(row);
    if (wrapper) return wrapper;
    throw new HoldfastError("corrupt", "The stored ledger was altered: a row of wrapping_keys is gone or was changed.");
  }

  #open({ id, made_for: madeFor, held_by: heldBy, wrapped }: WrapperRow): Wrapper | undefined {
    const key = unwrap(holderOf(this.#keyring, heldBy), contextOf(id, madeFor), wrapped);
    const wrapper = key && { id, madeFor, key };
    if (wrapper) this.#opened.set(id, wrapper);
    return wrapper;
  }
}
