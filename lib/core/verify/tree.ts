import { fromHex } from "../crypto/encoding.ts";
import { nodeHash, rootOfFrontier } from "../crypto/merkle.ts";
import { subtreesBetween } from "./bundle.ts";
import { hash, listOf } from "./shape-parts.ts";

const hashes = listOf(hash);

/** The Merkle tree, built again from left to right out of records and, between them, whole subtrees. */
export class GrowingTree {
  size = 0;
  /** False once a leaf or a proof was lost. Its root then means nothing. */
  isWhole = true;
  readonly #frontier: Uint8Array[] = [];
  readonly #watchedSize: number | undefined;
  /** The root at the watched size, if the tree grew through exactly that size. */
  watchedRoot: Uint8Array | undefined;

  constructor(watchedSize?: number) {
    this.#watchedSize = watchedSize;
  }

  append(node: Uint8Array, level: number = 0): void {
    const width = level === 0 ? 1 : 2 ** level;
    let joined = node;
    for (let index = this.size / width; index % 2 === 1; index = (index - 1) / 2) {
      joined = nodeHash(this.#frontier.pop()!, joined);
    }
    this.#frontier.push(joined);
    this.size += width;
    if (this.size === this.#watchedSize && this.isWhole) this.watchedRoot = this.root();
  }

  /** Grows to `size` by the subtrees of a proof, and says whether it had the right number of them. */
  bridge(size: number, proof: unknown): boolean {
    const nodes = subtreesBetween(this.size, size);
    if (hashes(proof) !== undefined || (proof as string[]).length !== nodes.length) return false;
    nodes.forEach(({ level }, at) => this.append(fromHex((proof as string[])[at]!), level));
    return true;
  }

  root(): Uint8Array {
    return rootOfFrontier(this.#frontier);
  }
}
