import { type CompactRange, leafHash, type NodeId } from "../../core/crypto/merkle.ts";
import type { Sealed } from "../../core/transitions/seal.ts";
import type { Payload } from "../../core/records/payload.ts";
import { millisecondsAt } from "../../core/records/time.ts";
import type { PlainContent } from "../content/encryptor.ts";
import { addingTo } from "../content/statements.ts";
import type { Vault } from "../content/vault.ts";
import { LOWEST_STORED_LEVEL } from "../read/store.ts";
import type { SubjectRow } from "../tables/subjects.ts";

/** A record on its way to disk, with what is stored beside it. */
export interface Entry {
  sealed: Sealed;
  payload?: Payload;
  /** The trajectories that a text is about. It is destroyed with the last of them. A step's content goes with its own. */
  about?: readonly string[];
  /** For `Store.lastOfKey`. */
  key?: string;
  /** For a task with a subject. */
  subject?: SubjectRow;
  /** The hold that this record releases, by its index, if it kept a subject's row. */
  unlinks?: number;
  /** The trajectories that this record erases. */
  erases?: readonly string[];
  /** The texts that this record destroys, by the indexes of their records. */
  destroys?: readonly number[];
}

// A batch commits only on the head it was decided on. If the ledger has grown, the primary key refuses it; if the
// ledger lacks that head, `base` is empty and the null index does.
const COMMIT_SQL = `
  base AS (SELECT "index" FROM records WHERE "index" = $1 AND leaf = $2 UNION ALL SELECT -1 WHERE $1 = -1),
  nodes AS (INSERT INTO tree_nodes SELECT * FROM unnest($10::int[], $11::bigint[], $12::bytea[]))
  INSERT INTO records
  SELECT (SELECT "index" FROM base) + place, chain, kind, time, key, bytes, leaf, CASE WHEN place = cardinality($5::bigint[]) THEN $9 END
  FROM unnest($3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::bytea[])
       WITH ORDINALITY AS added(chain, kind, time, key, bytes, leaf, place)`;

function contentOf({ sealed: { record }, payload, about }: Entry): PlainContent {
  const [index, body] = [record.index, JSON.stringify(payload)];
  if (record.kind === "step") return { index, trajectory: record.chain, about: null, body };
  return { index, trajectory: null, about: about?.length ? [...new Set(about)] : null, body };
}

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

  /** `gateKey` is the one in force after the batch. */
  async commit(vault: Vault, { seal, gateKey }: { seal: string; gateKey: string }): Promise<void> {
    const { entries, base } = this;
    const erased = entries.flatMap(({ erases }) => erases ?? []);
    const content = await vault.prepare({
      contents: entries.filter(({ payload }) => payload).map(contentOf),
      trajectories: erased,
      texts: entries.flatMap(({ destroys }) => destroys ?? []),
      gateKey,
      index: base.index + 1,
    });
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
      this.#nodes.map(({ level }) => level),
      this.#nodes.map(({ index }) => index),
      this.#nodes.map(({ hash }) => hash),
    ];
    const add = addingTo(params);
    const parts = content.parts(add);
    const subjects = entries.flatMap(({ subject, payload, sealed: { record } }) =>
      subject && payload && !erased.includes(record.chain)
        ? [{ index: record.index, trajectory: record.chain, ...subject }]
        : [],
    );
    if (subjects.length > 0) {
      const rows = add(JSON.stringify(subjects), "text");
      parts.push(
        `linked AS (INSERT INTO subjects SELECT * FROM json_populate_recordset(NULL::subjects, ${rows}::json))`,
      );
    }
    const destroyed = entries.flatMap(({ destroys = [], sealed }) =>
      destroys.map((index) => ({ index, erasure: sealed.record.index })),
    );
    if (destroyed.length > 0) {
      const rows = `json_populate_recordset(NULL::destroyed_texts, ${add(JSON.stringify(destroyed), "text")}::json)`;
      parts.push(`destroyed AS (INSERT INTO destroyed_texts SELECT * FROM ${rows} ON CONFLICT DO NOTHING)`);
    }
    const unlinked = entries.flatMap(({ unlinks }) => unlinks ?? []);
    if (unlinked.length > 0)
      parts.push(`released AS (DELETE FROM subjects WHERE "index" = ANY(${add(unlinked, "bigint[]")}))`);
    await vault.database.commit(`WITH ${[...parts, COMMIT_SQL].join(",")}`, params);
    content.onCommitted();
  }
}
