import { equalBytes } from "./encoding.ts";
import { HASH_BYTES } from "./hash.ts";
import { isTreeSize, nodeHash, rootOfLeaves } from "./merkle.ts";

export interface Inclusion {
  /** The leaf's hash. */
  leaf: Uint8Array;
  index: number;
  size: number;
  proof: Uint8Array[];
  root: Uint8Array;
}

export interface Consistency {
  oldSize: number;
  oldRoot: Uint8Array;
  size: number;
  root: Uint8Array;
  proof: Uint8Array[];
}

/** RFC 9162, 2.1.3.2. A proof does not fix the size, so take size and root from the same checkpoint. */
export function verifyInclusion({ leaf, index, size, proof, root }: Inclusion): boolean {
  if (!isTreeSize(index) || !isTreeSize(size) || index >= size || ![leaf, ...proof].every(isHash)) return false;
  const roots = climb({ hash: leaf, index, lastIndex: size - 1 }, proof);
  return roots !== undefined && equalBytes(roots.whole, root);
}

/** RFC 9162, 2.1.4.2. Every tree extends the empty one, with an empty proof. */
export function verifyConsistency({ oldSize, oldRoot, size, root, proof }: Consistency): boolean {
  if (!isTreeSize(oldSize) || !isTreeSize(size) || oldSize > size) return false;
  if (![oldRoot, root, ...proof].every(isHash)) return false;
  if (oldSize === 0 && !equalBytes(oldRoot, rootOfLeaves([]))) return false;
  if (oldSize === size) return proof.length === 0 && equalBytes(oldRoot, root);
  if (oldSize === 0) return proof.length === 0;

  let index = oldSize - 1;
  let lastIndex = size - 1;
  while (index % 2 === 1) [index, lastIndex] = [half(index), half(lastIndex)];
  const [hash, ...siblings] = index === 0 ? [oldRoot, ...proof] : proof;
  const roots = hash && climb({ hash, index, lastIndex }, siblings);
  return roots !== undefined && equalBytes(roots.prefix, oldRoot) && equalBytes(roots.whole, root);
}

/** The root of the whole tree, and of the prefix that ends with the first node. Nothing if the proof's length is wrong. */
function climb(
  { hash, index, lastIndex }: { hash: Uint8Array; index: number; lastIndex: number },
  siblings: Uint8Array[],
): { prefix: Uint8Array; whole: Uint8Array } | undefined {
  let prefix = hash;
  let whole = hash;
  for (const sibling of siblings) {
    if (lastIndex === 0) return undefined;
    if (index % 2 === 1 || index === lastIndex) {
      prefix = nodeHash(sibling, prefix);
      whole = nodeHash(sibling, whole);
      while (index % 2 === 0 && index !== 0) [index, lastIndex] = [half(index), half(lastIndex)];
    } else {
      whole = nodeHash(whole, sibling);
    }
    [index, lastIndex] = [half(index), half(lastIndex)];
  }
  return lastIndex === 0 ? { prefix, whole } : undefined;
}

function half(count: number): number {
  return Math.floor(count / 2);
}

function isHash(hash: Uint8Array): boolean {
  return hash.length === HASH_BYTES;
}
