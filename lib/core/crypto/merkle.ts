import { HoldfastError } from "../records/errors.ts";
import { concatBytes } from "./encoding.ts";
import { HASH_BYTES, sha256 } from "./hash.ts";

// The tree of RFC 9162. Sizes reach 2^53, so nothing here uses JavaScript's 32-bit shifts.

/** The perfect subtree over the 2^level leaves from index * 2^level. Level 0 is a leaf. */
export interface NodeId {
  level: number;
  index: number;
}

export function leafHash(data: string | Uint8Array): Uint8Array {
  return sha256(typeof data === "string" ? `\0${data}` : concatBytes(Uint8Array.of(0), data));
}

const nodeInput = new Uint8Array(1 + 2 * HASH_BYTES).fill(1);

export function nodeHash(left: Uint8Array, right: Uint8Array): Uint8Array {
  nodeInput.set(requireHash(left), 1);
  nodeInput.set(requireHash(right), 1 + HASH_BYTES);
  return sha256(nodeInput);
}

export function isTreeSize(size: number): boolean {
  return Number.isSafeInteger(size) && size >= 0;
}

/** The perfect subtrees that make up a tree of this size, from left to right. */
export function frontierOf(size: number): NodeId[] {
  if (!isTreeSize(size)) throw new HoldfastError("invalid", "A tree's size must be a whole number below 2^53.");
  const nodes: NodeId[] = [];
  for (let level = 0, count = size; count > 0; level++, count = Math.floor(count / 2)) {
    if (count % 2 === 1) nodes.push({ level, index: count - 1 });
  }
  return nodes.reverse();
}

/** The root over adjacent perfect subtrees, each smaller than the one before it. */
export function rootOfFrontier(frontier: Uint8Array[]): Uint8Array {
  return frontier.length === 0 ? sha256("") : frontier.reduceRight((right, left) => nodeHash(left, right));
}

/** All of a tree that is needed to extend it and to know its root: one hash for each node of `frontierOf(size)`. */
export class CompactRange {
  size: number;
  private readonly frontier: Uint8Array[];

  constructor(size = 0, frontier: Uint8Array[] = []) {
    if (frontier.length !== frontierOf(size).length) {
      throw new HoldfastError("invalid", `The frontier does not fit a tree of ${size} leaves.`);
    }
    this.size = size;
    this.frontier = frontier.map(requireHash);
  }

  /** Adds a leaf's hash. `onNode` hears of the leaf, then of each subtree that it completes, going up. */
  append(leaf: Uint8Array, onNode?: (id: NodeId, hash: Uint8Array) => void): void {
    if (!isTreeSize(this.size + 1)) throw new HoldfastError("invalid", "The tree is full.");
    let hash = requireHash(leaf);
    let index = this.size;
    onNode?.({ level: 0, index }, hash);
    for (let level = 1; index % 2 === 1; level++) {
      hash = nodeHash(this.frontier.pop()!, hash);
      index = (index - 1) / 2;
      onNode?.({ level, index }, hash);
    }
    this.frontier.push(hash);
    this.size++;
  }

  root(): Uint8Array {
    return rootOfFrontier(this.frontier);
  }

  clone(): CompactRange {
    return new CompactRange(this.size, this.frontier);
  }
}

/** The root over these leaf hashes. */
export function rootOfLeaves(leaves: Iterable<Uint8Array>): Uint8Array {
  const range = new CompactRange();
  for (const leaf of leaves) range.append(leaf);
  return range.root();
}

function requireHash(hash: Uint8Array): Uint8Array {
  if (hash.length !== HASH_BYTES) throw new HoldfastError("invalid", "A hash in the tree must be 32 bytes.");
  return hash;
}
