import type { Checkpoint } from "../../core/crypto/checkpoint.ts";
import { fromHex } from "../../core/crypto/encoding.ts";
import { originOf } from "../read/head.ts";
import type { ListedErasure } from "./list.ts";

/** Listed erasures, gathered for look-up. */
export class KnownErasures {
  readonly trajectories = new Map<string, ListedErasure["by"]>();
  /** By index. After a rollback, one index may have had several texts. */
  readonly #texts = new Map<number, string[]>();
  /** The trajectories of which it is not known what texts quoted them. */
  readonly #unscreened = new Set<string>();
  /** The largest head that had any of them. */
  latest?: Checkpoint;

  add(erasure: ListedErasure): void {
    const { size, root, by, trajectories, texts } = erasure;
    for (const id of trajectories) {
      if (texts) this.#unscreened.delete(id);
      else if (!this.trajectories.has(id)) this.#unscreened.add(id);
      if (this.trajectories.get(id) !== "motion") this.trajectories.set(id, by);
    }
    for (const { index, hash } of texts ?? []) this.#texts.set(index, [...(this.#texts.get(index) ?? []), hash]);
    if (size > (this.latest?.size ?? 0)) this.latest = { origin: originOf(erasure), size, root: fromHex(root) };
  }

  erasedBy(by: ListedErasure["by"]): string[] {
    return [...this.trajectories].flatMap(([id, how]) => (how === by ? [id] : []));
  }

  get unscreened(): string[] {
    return [...this.#unscreened];
  }

  get textIndexes(): number[] {
    return [...this.#texts.keys()];
  }

  hasText(record: { index: number; text?: unknown }): boolean {
    return this.#texts.get(record.index)?.some((hash) => hash === record.text) ?? false;
  }
}
