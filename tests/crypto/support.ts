import { expect, vi } from "vitest";
import { createHash } from "node:crypto";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";

export const newSigner = () => signerFromPem(generatePrivateKeyPem());
export const refused = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

export function flipped(bytes, at = 0) {
  const copy = Uint8Array.from(bytes);
  copy[at] ^= 1;
  return copy;
}

/** Loads modules afresh as a browser would have them, without Node's own. */
export async function asInBrowser(load) {
  vi.resetModules();
  vi.doMock("../../lib/core/crypto/platform.ts", () => ({ nodeCrypto: undefined, NodeBuffer: undefined }));
  try {
    return await load();
  } finally {
    vi.doUnmock("../../lib/core/crypto/platform.ts");
    vi.resetModules();
  }
}

// The definitions of RFC 6962, word for word, over leaf hashes.
const hash = (...parts) => new Uint8Array(createHash("sha256").update(Buffer.concat(parts)).digest());
const splitOf = (leaves) => 2 ** Math.ceil(Math.log2(leaves.length) - 1);
export const naiveLeaves = (count, salt = "leaf") =>
  Array.from({ length: count }, (_, at) => hash(Buffer.from(`\0${salt} ${at}`)));

export function naiveRoot(leaves) {
  if (leaves.length <= 1) return leaves[0] ?? hash();
  const k = splitOf(leaves);
  return hash(Uint8Array.of(1), naiveRoot(leaves.slice(0, k)), naiveRoot(leaves.slice(k)));
}

export function naiveInclusion(index, leaves) {
  if (leaves.length === 1) return [];
  const k = splitOf(leaves);
  return index < k
    ? [...naiveInclusion(index, leaves.slice(0, k)), naiveRoot(leaves.slice(k))]
    : [...naiveInclusion(index - k, leaves.slice(k)), naiveRoot(leaves.slice(0, k))];
}

export function naiveConsistency(from, leaves, whole = true) {
  if (from === 0) return [];
  if (from === leaves.length) return whole ? [] : [naiveRoot(leaves)];
  const k = splitOf(leaves);
  return from <= k
    ? [...naiveConsistency(from, leaves.slice(0, k), whole), naiveRoot(leaves.slice(k))]
    : [...naiveConsistency(from - k, leaves.slice(k), false), naiveRoot(leaves.slice(0, k))];
}
