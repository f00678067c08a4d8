import type { KeyObject } from "node:crypto";
import { Encryptor, newKey, SPANS_KEY } from "../content/encryptor.ts";
import { fileReleased, type ReleasedPayload, type ReleasedSpan } from "../content/released-content.ts";
import type { Query } from "../content/statements.ts";
import { newWrapping, type Wrapper } from "../content/wrapping-keys.ts";
import type { Keyring } from "../keys/keyring.ts";
import { encryptSpan, SPAN_TABLES } from "../tables/spans.ts";
import { asStored, type Header } from "./format.ts";

const ENCRYPTING_MIGRATION = "0040_content_keys";
const PAGE_LENGTH = 256 * 1024;

interface Destination {
  add: (table: string, row: object) => void;
  flush: () => Promise<void>;
}

/** Encrypts the content of a backup of release 0.1.0 on its way in, so that the database never sees it in the clear. */
export class ReleasedRows {
  readonly #to: Destination;
  readonly #query: Query;
  readonly #wrapper: Wrapper;
  readonly #encryptor = new Encryptor();
  /** Only traces of the backup's last day have spans. */
  readonly #spanKeys = new Map<string, KeyObject>();
  #page: ReleasedPayload[] = [];
  #length = 0;

  /** Undefined for a backup whose content is encrypted already. */
  static of(header: Header, keyring: Keyring, to: Destination, query: Query): ReleasedRows | undefined {
    if (header.migrations.includes(ENCRYPTING_MIGRATION)) return undefined;
    const { wrapper, rows } = newWrapping(keyring, header.gateKey, 0);
    for (const row of rows) to.add("wrapping_keys", asStored(row));
    return new ReleasedRows(wrapper, to, query);
  }

  private constructor(wrapper: Wrapper, to: Destination, query: Query) {
    this.#wrapper = wrapper;
    this.#to = to;
    this.#query = query;
  }

  get isFull(): boolean {
    return this.#length >= PAGE_LENGTH;
  }

  add(table: string, row: object): void {
    if (table === "payloads") {
      this.#length += (row as ReleasedPayload).body.length;
      this.#page.push(row as ReleasedPayload);
    } else if (SPAN_TABLES.some((name) => name === table)) {
      const span = row as ReleasedSpan;
      this.#to.add(table, asStored({ ...span, body: encryptSpan(this.#spanKeyOf(span.trajectory), span) }));
    } else this.#to.add(table, row);
  }

  async flush(): Promise<void> {
    await this.#to.flush();
    // An erased trajectory has no payloads in a backup, which is enough to know its notes by.
    const contents = await fileReleased(this.#query, this.#page, () => false);
    const { payloads, keys, onStored } = this.#encryptor.encrypt(contents, this.#wrapper);
    for (const row of keys) this.#to.add("content_keys", asStored(row));
    for (const row of payloads) this.#to.add("payloads", asStored(row));
    onStored();
    [this.#page, this.#length] = [[], 0];
  }

  #spanKeyOf(trajectory: string): KeyObject {
    if (!this.#spanKeys.has(trajectory)) {
      const { key, row } = newKey(trajectory, SPANS_KEY, this.#wrapper);
      this.#spanKeys.set(trajectory, key);
      this.#to.add("content_keys", asStored(row));
    }
    return this.#spanKeys.get(trajectory)!;
  }
}
