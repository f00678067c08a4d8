import type { KeyObject } from "node:crypto";
import type { Database } from "../database/database.ts";
import type { Keyring } from "../keys/keyring.ts";
import { decrypt, OVERHEAD, unwrap } from "./cipher.ts";
import {
  contextOfContent,
  contextOfKey,
  Encryptor,
  type Filing,
  type KeyRow,
  newKey,
  type PlainContent,
  SPANS_KEY,
  TEXTS,
} from "./encryptor.ts";
import { type AddParam, destroying, type Doomed, goneAmong, storingContent, storingWrappers } from "./statements.ts";
import { WrappingKeys } from "./wrapping-keys.ts";

/** A stored payload. */
export interface Content extends Filing {
  /** False if its key was destroyed, and the row was put back. */
  hasKey: boolean;
  /** It is over the length that was asked for, and was not fetched. */
  isLong: boolean;
  /** JSON. Undefined if it is long, has no key, or was altered. */
  body?: string;
}

interface ReadRow extends Filing {
  key: number;
  body: Uint8Array | null;
  wrapper: number | null;
  wrapped: Uint8Array | null;
}

/** What one commit does to content. */
export interface ContentChange extends Doomed {
  contents: PlainContent[];
  /** The gate key in force after the commit. */
  gateKey: string;
  /** Of the commit's first record. */
  index: number;
}

export interface PreparedChange {
  parts: (add: AddParam) => string[];
  onCommitted: () => void;
}

// A reader keeps no content key. It comes with the content, so once it is deleted no replica can read.
const READ_SQL = `
  SELECT "index", trajectory, about, key, CASE WHEN octet_length(body) <= $2 THEN body END AS body, found.*
  FROM payloads LEFT JOIN LATERAL (
    SELECT wrapper, wrapped FROM content_keys WHERE owner = coalesce(trajectory, '${TEXTS}') AND id = key LIMIT 1
  ) AS found ON true
  WHERE "index" = ANY($1::bigint[])`;

const SPANS_KEY_SQL = `SELECT * FROM content_keys WHERE owner = ANY($1::text[]) AND id = ${SPANS_KEY}`;

/** The one way to the content that is stored beside the records. */
export class Vault {
  readonly database: Database;
  readonly wrappers: WrappingKeys;
  readonly #encryptor = new Encryptor();

  constructor(database: Database, keyring: Keyring) {
    this.database = database;
    this.wrappers = new WrappingKeys(database, keyring);
  }

  /** Those of the records' payloads that are stored, by index. */
  async read(indexes: readonly number[], mostBytes: number = 2 ** 30): Promise<Map<number, Content>> {
    const contents = new Map<number, Content>();
    if (indexes.length === 0) return contents;
    const keys = new Map<string, KeyObject | undefined>();
    for (const row of await this.database.query<ReadRow>(READ_SQL, [indexes, mostBytes + OVERHEAD])) {
      const { index, trajectory, about, key: id, wrapper, wrapped, body } = row;
      const content: Content = { index, trajectory, about, hasKey: wrapped !== null, isLong: body === null };
      contents.set(index, content);
      if (body === null || wrapper === null || wrapped === null) continue;
      const owner = trajectory ?? TEXTS;
      const name = contextOfKey({ owner, id });
      if (!keys.has(name)) keys.set(name, await this.#unwrap({ owner, id, wrapper, wrapped }));
      const key = keys.get(name);
      content.body = key && decrypt(key, contextOfContent(row), body)?.toString();
    }
    return contents;
  }

  /**
   * The parts of a commit's statement. What this reads may be out of date by then only if another writer commits
   * first, and then this commit fails.
   */
  async prepare(change: ContentChange): Promise<PreparedChange> {
    const { wrapper, rows } = await this.wrappers.forCommit(change.gateKey, change.index);
    const encrypted = this.#encryptor.encrypt(await this.#survivorsOf(change), wrapper);
    return {
      parts: (add) => [...storingWrappers(rows, add), ...storingContent(encrypted, add), ...destroying(change, add)],
      onCommitted: (): void => {
        encrypted.onStored();
        this.#encryptor.forget(change.trajectories);
      },
    };
  }

  /** Call now and then, so that this process does not keep the key of what another has erased. */
  forgetOldKeys(): void {
    this.#encryptor.forget();
  }

  lastingSecret(purpose: string): Promise<Uint8Array> {
    return this.wrappers.lastingSecret(purpose);
  }

  /** The keys of these trajectories' spans, where they have one that opens. */
  async spanKeys(trajectories: readonly string[]): Promise<Map<string, KeyObject>> {
    const keys = new Map<string, KeyObject>();
    for (const row of await this.database.query<KeyRow>(SPANS_KEY_SQL, [trajectories])) {
      const key = await this.#unwrap(row);
      if (key) keys.set(row.owner, key);
    }
    return keys;
  }

  /** As `spanKeys`, but makes those that are missing. Of two that are made at once, both callers get the same. */
  async makeSpanKeys(trajectories: readonly string[], gateKey: string): Promise<Map<string, KeyObject>> {
    const wrapper = await this.wrappers.latest(gateKey);
    const owners = [...new Set(trajectories)];
    await this.database.query(
      `INSERT INTO content_keys SELECT owner, ${SPANS_KEY}, $1, wrapped
       FROM unnest($2::text[], $3::bytea[]) AS made(owner, wrapped) ORDER BY owner ON CONFLICT DO NOTHING`,
      [wrapper.id, owners, owners.map((owner) => newKey(owner, SPANS_KEY, wrapper).row.wrapped)],
    );
    return this.spanKeys(owners);
  }

  /** A statement's DELETE does not see its own INSERT, so what it would destroy is left out. */
  async #survivorsOf({ contents, trajectories, texts }: ContentChange): Promise<PlainContent[]> {
    if (trajectories.length + texts.length === 0 && contents.every(({ about }) => !about)) return contents;
    const named = contents.flatMap(({ about }) => about ?? []);
    const gone = await goneAmong((sql, params) => this.database.query(sql, params), named);
    for (const trajectory of trajectories) gone.add(trajectory);
    return contents.filter(({ index, trajectory, about }) =>
      trajectory === null ? !texts.includes(index) && !about?.every((one) => gone.has(one)) : !gone.has(trajectory),
    );
  }

  async #unwrap(row: KeyRow): Promise<KeyObject | undefined> {
    const wrapper = await this.wrappers.byId(row.wrapper);
    return wrapper && unwrap(wrapper.key, contextOfKey(row), row.wrapped);
  }
}
