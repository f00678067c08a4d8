import { type CompactRange, leafHash, type NodeId } from "../../core/crypto/merkle.ts";
import type { Sealed } from "../../core/transitions/seal.ts";
import type { Payload } from "../../core/records/payload.ts";
import { millisecondsAt } from "../../core/records/time.ts";
import type { Database } from "../database/database.ts";
import { LOWEST_STORED_LEVEL } from "../read/store.ts";
import type { SubjectRow } from "../tables/subjects.ts";

/** A record on its way to disk, with what is stored beside it. */
export interface Entry {
  sealed: Sealed;
  payload?: Payload;
  /** The trajectory whose erasure takes the payload with it. */
  about?: string;
  /** For `Store.lastOfKey`. */
  key?: string;
  /** For a task with a subject. */
  subject?: SubjectRow;
  /** The trajectories that this record erases. */
  erases?: readonly string[];
}

// A batch commits only on the head it was decided on. If the ledger has grown, the primary key refuses it; if the
// ledger lacks that head, `base` is empty and the null index does.
const COMMIT_SQL = `
  WITH base AS (SELECT "index" FROM records WHERE "index" = $1 AND leaf = $2 UNION ALL SELECT -1 WHERE $1 = -1),
  contents AS (INSERT INTO payloads SELECT * FROM unnest($10::bigint[], $11::text[], $12::text[])),
  nodes AS (INSERT INTO tree_nodes SELECT * FROM unnest($13::int[], $14::bigint[], $15::bytea[]))
  INSERT INTO records
  SELECT (SELECT "index" FROM base) + place, chain, kind, time, key, bytes, leaf, CASE WHEN place = cardinality($5::bigint[]) THEN $9 END
  FROM unnest($3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::bytea[])
       WITH ORDINALITY AS added(chain, kind, time, key, bytes, leaf, place)`;

/** Most commits have none of these parts. Each takes one parameter. */
const RARE_PARTS = {
  erased: (ids: string): string => `
    erased AS (DELETE FROM payloads WHERE trajectory = ANY(${ids}::text[])),
    unlinked AS (DELETE FROM subjects WHERE trajectory = ANY(${ids}::text[]))`,
  subjects: (rows: string): string =>
    `linked AS (INSERT INTO subjects SELECT * FROM json_populate_recordset(NULL::subjects, ${rows}::text::json))`,
};

/** The last record before a batch. */
export interface Base {
  index: number;
  leaf: Uint8Array;
}

/** The rows of one commit. It is one statement, so a crash leaves all of them or none. */
export class Batch {
  readonly base: Base;
  readonly entries: Entry[] = [];
  readonly #leaves: Uint8Array[] = [];
  readonly #nodes: (NodeId & { hash: Uint8Array })[] = [];

  constructor(base: Base) {
    this.base = base;
  }

  get last(): Base {
    return { index: this.base.index + this.entries.length, leaf: this.#leaves.at(-1) ?? this.base.leaf };
  }

  /** Also extends `tree`. */
  add(entry: Entry, tree: CompactRange): void {
    const leaf = leafHash(entry.sealed.bytes);
    this.entries.push(entry);
    this.#leaves.push(leaf);
    tree.append(leaf, ({ level, index }, hash) => {
      if (level >= LOWEST_STORED_LEVEL) this.#nodes.push({ level, index, hash });
    });
  }

  commit(database: Database, seal: string): Promise<void> {
    const { entries, base } = this;
    const erased = entries.flatMap(({ erases }) => erases ?? []);
    // A statement's DELETE does not see its own INSERT.
    const stored = entries.filter(({ payload, about }) => payload && !erased.includes(about ?? ""));
    const params: unknown[] = [
      base.index,
      base.leaf,
      entries.map(({ sealed }) => sealed.record.chain),
      entries.map(({ sealed }) => sealed.record.kind),
      entries.map(({ sealed }) => millisecondsAt(sealed.record.time)),
      entries.map(({ key }) => key ?? null),
      entries.map(({ sealed }) => sealed.bytes),
      this.#leaves,
      seal,
      stored.map(({ sealed }) => sealed.record.index),
      stored.map(({ about }) => about ?? null),
      stored.map(({ payload }) => JSON.stringify(payload)),
      this.#nodes.map(({ level }) => level),
      this.#nodes.map(({ index }) => index),
      this.#nodes.map(({ hash }) => hash),
    ];
    const subjects = stored.flatMap(({ subject, sealed: { record } }) =>
      subject ? [{ index: record.index, trajectory: record.chain, ...subject }] : [],
    );
    const parts = [
      ...(erased.length > 0 ? [RARE_PARTS.erased(`$${params.push(erased)}`)] : []),
      ...(subjects.length > 0 ? [RARE_PARTS.subjects(`$${params.push(JSON.stringify(subjects))}`)] : []),
    ];
    const sql = parts.length === 0 ? COMMIT_SQL : COMMIT_SQL.replace("WITH", () => `WITH ${parts.join(", ")},`);
    return database.commit(sql, params);
  }
}
