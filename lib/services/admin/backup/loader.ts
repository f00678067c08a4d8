import { toHex } from "../../../core/crypto/encoding.ts";
import { CompactRange, leafHash } from "../../../core/crypto/merkle.ts";
import { LOWEST_STORED_LEVEL, unseal } from "../../../ledger/read/store.ts";
import { quoted } from "./catalogue.ts";
import type { RecordCopy } from "./format.ts";

/** Small, because Prisma keeps its last hundred statements in memory, parameters and all. */
const PAGE_LENGTH = 256 * 1024;

/** Inserts a backup's rows a page at a time, and makes the tree again from its records. */
export class Loader {
  readonly tree = new CompactRange();
  readonly #execute: (sql: string, json: string) => Promise<unknown>;
  readonly #pending = new Map<string, { columns: string[]; rows: string[] }>();
  #length = 0;

  constructor(execute: (sql: string, json: string) => Promise<unknown>) {
    this.#execute = execute;
  }

  get isFull(): boolean {
    return this.#length >= PAGE_LENGTH;
  }

  add(table: string, row: object): void {
    if (table !== "records") return this.#queue(table, row);
    const { index, key, bytes, seal } = row as RecordCopy;
    const { chain, kind, time } = unseal({ index: this.tree.size, bytes }).record;
    const leaf = leafHash(bytes);
    this.#queue(table, { index, chain, kind, time: Date.parse(time), key, bytes, leaf: `\\x${toHex(leaf)}`, seal });
    this.tree.append(leaf, (id, hash) => {
      if (id.level >= LOWEST_STORED_LEVEL) this.#queue("tree_nodes", { ...id, hash: `\\x${toHex(hash)}` });
    });
  }

  async flush(): Promise<void> {
    for (const [table, { columns, rows }] of this.#pending) {
      // Naming the columns gives any that a later release has added its default.
      const [name, list] = [quoted(table), columns.map(quoted).join(", ")];
      const sql = `INSERT INTO ${name} (${list}) SELECT ${list} FROM json_populate_recordset(NULL::${name}, $1::text::json)`;
      await this.#execute(sql, `[${rows.join(",")}]`);
    }
    this.#pending.clear();
    this.#length = 0;
  }

  #queue(table: string, row: object): void {
    const text = JSON.stringify(row);
    if (!this.#pending.has(table)) this.#pending.set(table, { columns: Object.keys(row), rows: [] });
    this.#pending.get(table)!.rows.push(text);
    this.#length += text.length;
  }
}
