import { type NodeId, rootOfLeaves } from "../../core/crypto/merkle.ts";
import { seal, type Sealed } from "../../core/transitions/seal.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import type { Payload } from "../../core/records/payload.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import type { Vault } from "../content/vault.ts";
import type { Database } from "../database/database.ts";

/** Subtrees below this level are not stored: they are hashed again from at most eight leaves. */
export const LOWEST_STORED_LEVEL = 4;

export interface RecordRow {
  index: number;
  bytes: string;
}

/** Each member that is given narrows the result. */
export interface RecordQuery {
  chain?: string;
  /** What the record was filed under, in `records.key`. */
  key?: string;
  kinds?: readonly LedgerRecord["kind"][];
  /** Indexes from `from` up to but not including `to`. */
  from?: number;
  to?: number;
  /** Not dated before this time, in milliseconds. */
  since?: number;
  newestFirst?: boolean;
  limit?: number;
}

/** The `key` of a person's invitations. */
export function invitationKey(person: string): string {
  return `invite:${person}`;
}

/** The `key` of a motion's comments. */
export function commentKey(motion: string): string {
  return `comment:${motion}`;
}

export function corrupt(index: number, what: string): HoldfastError {
  return new HoldfastError("corrupt", `The stored ledger was altered: record ${index} ${what}.`, { index });
}

/** For `catch`: gives `fallback` where stored rows were altered, and throws any other error again. */
export function ifCorrupt<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (isHoldfastError(error, "corrupt")) return fallback;
    throw error;
  };
}

export function unseal({ index, bytes }: RecordRow): Sealed {
  let sealed: Sealed;
  try {
    sealed = seal(JSON.parse(bytes) as LedgerRecord, bytes);
  } catch {
    throw corrupt(index, "cannot be read");
  }
  if (sealed.record.index !== index) throw corrupt(index, "is out of place");
  return sealed;
}

/** Reads rows as they are stored. Nothing here checks them against the tree. */
export class Store {
  readonly #database: Database;
  readonly #vault?: Vault;

  /** Without a vault it reads only records, and needs no key. */
  constructor(database: Database, vault?: Vault) {
    this.#vault = vault;
    this.#database = database;
  }

  /** In the ledger's order. The database has an index for a chain, for a key, and for motions, votes, forks and expiries. */
  rows({ chain, key, kinds, from, to, since, newestFirst, limit }: RecordQuery): Promise<RecordRow[]> {
    const params: unknown[] = [];
    const clause = (start: string, value: unknown): string[] =>
      value === undefined ? [] : [`${start} $${params.push(value)}`];
    const where = [
      ...clause("chain =", chain),
      ...clause("key =", key),
      ...clause('"index" >=', from),
      ...clause('"index" <', to),
      ...clause("time >=", since),
      // Spelled out, since the plan of a prepared statement cannot choose a partial index by a parameter.
      ...(kinds ? [`kind IN ('${kinds.join("', '")}')`] : []),
    ];
    const columns = [...(chain === undefined ? [] : ["chain"]), ...(key === undefined ? [] : ["key"]), '"index"'];
    const order = columns.map((column) => (newestFirst ? `${column} DESC` : column)).join(", ");
    const sql = `SELECT "index", bytes FROM records WHERE ${where.join(" AND ") || "true"} ORDER BY ${order}`;
    return this.#database.query<RecordRow>([sql, ...clause("LIMIT", limit)].join(" "), params);
  }

  /** In no particular order. */
  async rowsAt(indexes: readonly number[]): Promise<RecordRow[]> {
    const sql = `SELECT "index", bytes FROM records WHERE "index" = ANY($1::bigint[])`;
    return indexes.length === 0 ? [] : this.#database.query<RecordRow>(sql, [indexes]);
  }

  /** The chains that these records are on, each once. */
  async chainsAt(indexes: readonly number[]): Promise<string[]> {
    const sql = `SELECT DISTINCT chain FROM records WHERE "index" = ANY($1::bigint[])`;
    return (await this.#database.query<{ chain: string }>(sql, [indexes])).map(({ chain }) => chain);
  }

  async records(indexes: readonly number[]): Promise<Map<number, Sealed>> {
    return new Map((await this.rowsAt(indexes)).map((row) => [row.index, unseal(row)]));
  }

  async record(index: number): Promise<Sealed | undefined> {
    return (await this.records([index])).get(index);
  }

  /** For each chain, its records after an index and below `size`, in order. */
  async chains(wanted: readonly { chain: string; after: number }[], size: number): Promise<RecordRow[][]> {
    const rows = await this.#database.query<RecordRow & { place: number }>(
      `SELECT wanted.place, found."index", found.bytes
       FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS wanted(chain, after, place),
       LATERAL (SELECT "index", bytes FROM records
                WHERE chain = wanted.chain AND "index" > wanted.after AND "index" < $3 ORDER BY chain, "index") AS found`,
      [wanted.map(({ chain }) => chain), wanted.map(({ after }) => after), size],
    );
    const chains = wanted.map((): RecordRow[] => []);
    for (const row of rows) chains[row.place - 1]!.push(row);
    return chains.map((chain) => chain.sort((first, second) => first.index - second.index));
  }

  /** A chain's records below `size`, or the first `limit` of them. */
  async chain(chain: string, size: number, limit?: number): Promise<Sealed[]> {
    return (await this.rows({ chain, to: size, limit })).map(unseal);
  }

  async lastOfChain(chain: string, size: number): Promise<Sealed | undefined> {
    const sql = `SELECT "index", bytes FROM records WHERE chain = $1 AND "index" < $2 ORDER BY chain DESC, "index" DESC LIMIT 1`;
    const [row] = await this.#database.query<RecordRow>(sql, [chain, size]);
    return row && unseal(row);
  }

  /** The last record of each of these chains that has one. */
  lastOfChains(chains: readonly string[], size: number): Promise<RecordRow[]> {
    return this.#database.query<RecordRow>(
      `SELECT found.* FROM unnest($1::text[]) AS wanted(chain), LATERAL (SELECT "index", bytes FROM records
         WHERE chain = wanted.chain AND "index" < $2 ORDER BY chain DESC, "index" DESC LIMIT 1) AS found`,
      [chains, size],
    );
  }

  /** The records below `size` that were filed under any of these keys. */
  async rowsOfKeys(keys: readonly string[], size: number): Promise<RecordRow[]> {
    const sql = `SELECT found.* FROM unnest($1::text[]) AS wanted(key), LATERAL (SELECT "index", bytes FROM records
                   WHERE key = wanted.key AND "index" < $2 ORDER BY key, "index") AS found`;
    return keys.length === 0 ? [] : this.#database.query<RecordRow>(sql, [keys, size]);
  }

  /** The latest record that was filed under a key. */
  async lastOfKey(key: string, size: number): Promise<{ index: number; chain: string } | undefined> {
    const sql = `SELECT "index", chain FROM records WHERE key = $1 AND "index" < $2 ORDER BY key DESC, "index" DESC LIMIT 1`;
    return (await this.#database.query<{ index: number; chain: string }>(sql, [key, size]))[0];
  }

  /** An erased payload is simply absent, and so is an altered text. A step's altered content is refused. */
  async payloads<Kind extends Payload>(indexes: readonly number[]): Promise<Map<number, Kind>> {
    if (!this.#vault) throw new Error("This store has no vault.");
    const payloads = new Map<number, Kind>();
    for (const { index, trajectory, hasKey, body = "" } of (await this.#vault.read(indexes)).values()) {
      try {
        if (hasKey) payloads.set(index, JSON.parse(body) as Kind);
      } catch {
        if (trajectory !== null) throw corrupt(index, "has content that cannot be read");
      }
    }
    return payloads;
  }

  /** The hashes of perfect subtrees, for proofs. */
  readonly nodes = async (ids: NodeId[]): Promise<Uint8Array[]> => {
    const stored = ids.filter(({ level }) => level >= LOWEST_STORED_LEVEL);
    const leavesOf = ({ level, index }: NodeId): number[] =>
      level >= LOWEST_STORED_LEVEL
        ? []
        : Array.from({ length: 2 ** level }, (_, offset) => index * 2 ** level + offset);
    const rows = await this.#database.query<NodeId & { hash: Uint8Array }>(
      `SELECT 0 AS level, "index", leaf AS hash FROM records WHERE "index" = ANY($1::bigint[])
       UNION ALL
       SELECT node.* FROM unnest($2::int[], $3::bigint[]) AS wanted(level, "index"),
       LATERAL (SELECT level, "index", hash FROM tree_nodes WHERE level = wanted.level AND "index" = wanted."index" LIMIT 1) AS node`,
      [ids.flatMap(leavesOf), stored.map(({ level }) => level), stored.map(({ index }) => index)],
    );
    const hashes = new Map(rows.map(({ level, index, hash }) => [`${level} ${index}`, hash]));
    const hashOf = (level: number, index: number): Uint8Array => {
      const hash = hashes.get(`${level} ${index}`);
      if (hash?.length !== 32) throw corrupt(index * 2 ** level, "is missing from the tree");
      return hash;
    };
    return ids.map((id) =>
      id.level >= LOWEST_STORED_LEVEL
        ? hashOf(id.level, id.index)
        : rootOfLeaves(leavesOf(id).map((leaf) => hashOf(0, leaf))),
    );
  };
}
