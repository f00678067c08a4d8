import type { KeyObject } from "node:crypto";
import { encrypt, randomKey, wrap } from "./cipher.ts";
import type { Wrapper } from "./wrapping-keys.ts";

/** The owner of the keys of texts. No trajectory can have this id. */
export const TEXTS = "#";
/** The id of the key of a trajectory's spans. Any other key has the index of the first record that it encrypted. */
export const SPANS_KEY = -1;

const MOST_KEPT = 20_000;
const KEPT_MS = 60 * 60 * 1000;

/** Where content is filed: a step's under its trajectory, and a text under those that it is about, if any. */
export interface Filing {
  index: number;
  trajectory: string | null;
  about: readonly string[] | null;
}

export interface PlainContent extends Filing {
  body: string;
}

export interface PayloadRow extends Filing {
  key: number;
  body: Uint8Array;
}

export interface KeyRow {
  owner: string;
  id: number;
  wrapper: number;
  wrapped: Uint8Array;
}

export interface Encrypted {
  payloads: PayloadRow[];
  keys: KeyRow[];
  /** Call once the rows are stored. Only then are their keys used again. */
  onStored: () => void;
}

export function contextOfContent({ index, trajectory, about }: Filing): string {
  return `${index} ${trajectory ?? `${TEXTS}${JSON.stringify(about)}`}`;
}

export function contextOfKey({ owner, id }: Pick<KeyRow, "owner" | "id">): string {
  return `key ${id} ${owner}`;
}

export function newKey(owner: string, id: number, wrapper: Wrapper): { key: KeyObject; row: KeyRow } {
  const key = randomKey();
  return { key, row: { owner, id, wrapper: wrapper.id, wrapped: wrap(wrapper.key, contextOfKey({ owner, id }), key) } };
}

interface KeptKey {
  id: number;
  key: KeyObject;
  wrapper: number;
  since: number;
}

/**
 * Turns content into rows. It never reads a key from the database: a trajectory whose key it does not remember gets
 * one more, stored with the content. So writers cannot race for a key, and a commit costs no look-up.
 */
export class Encryptor {
  /** By trajectory, oldest first. */
  readonly #kept = new Map<string, KeptKey>();

  encrypt(contents: readonly PlainContent[], wrapper: Wrapper): Encrypted {
    const since = performance.now();
    const made = new Map<string, KeptKey>();
    const keys: KeyRow[] = [];
    const keyOf = ({ index, trajectory }: Filing): KeptKey => {
      const known = trajectory === null ? undefined : (made.get(trajectory) ?? this.#kept.get(trajectory));
      if (known?.wrapper === wrapper.id) return known;
      const { key, row } = newKey(trajectory ?? TEXTS, index, wrapper);
      const kept = { id: index, key, wrapper: wrapper.id, since };
      keys.push(row);
      if (trajectory !== null) made.set(trajectory, kept);
      return kept;
    };
    const payloads = contents.map((content): PayloadRow => {
      const { index, trajectory, about, body } = content;
      const { id, key } = keyOf(content);
      return { index, trajectory, about, key: id, body: encrypt(key, contextOfContent(content), body) };
    });
    const onStored = (): void => {
      this.forget(made.keys());
      for (const [trajectory, kept] of made) this.#kept.set(trajectory, kept);
    };
    return { payloads, keys, onStored };
  }

  /** Also forgets the keys that are old, or too many. */
  forget(trajectories: Iterable<string> = []): void {
    for (const trajectory of trajectories) this.#kept.delete(trajectory);
    const oldest = performance.now() - KEPT_MS;
    for (const [trajectory, { since }] of this.#kept) {
      if (since > oldest && this.#kept.size <= MOST_KEPT) return;
      this.#kept.delete(trajectory);
    }
  }
}
