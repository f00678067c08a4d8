import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { fromHex, toHex } from "../../lib/core/crypto/encoding.ts";
import { consistencyProof, inclusionProof } from "../../lib/ledger/read/merkle-proof.ts";
import { verifyConsistency, verifyInclusion } from "../../lib/core/crypto/merkle-verify.ts";
import { CompactRange, frontierOf, leafHash, nodeHash, rootOfLeaves } from "../../lib/core/crypto/merkle.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { flipped, naiveConsistency, naiveInclusion, naiveLeaves, naiveRoot, refused } from "./support.ts";

function readerOf(leaves) {
  const nodes = new Map();
  const range = new CompactRange();
  for (const leaf of leaves) range.append(leaf, ({ level, index }, hash) => nodes.set(`${level}/${index}`, hash));
  return async (ids) => ids.map(({ level, index }) => nodes.get(`${level}/${index}`));
}

describeWithShared("data/vectors/merkle", "the vectors of transparency-dev/merkle", () => {
  it("are reproduced", async () => {
    const vectors = JSON.parse(readFileSync(sharedPath("data/vectors/merkle/rfc6962.json"), "utf8"));
    const leaves = vectors.leaves.map((leaf) => leafHash(fromHex(leaf)));
    const read = readerOf(leaves);
    expect(leaves.map(toHex)).toEqual(vectors.leafHashes);
    expect(vectors.rootsBySize.map((_, size) => toHex(rootOfLeaves(leaves.slice(0, size))))).toEqual(
      vectors.rootsBySize,
    );
    for (const { leafIndex: index, treeSize: size, proof } of vectors.inclusion) {
      expect((await inclusionProof({ index, size }, read)).map(toHex)).toEqual(proof);
    }
    for (const { size1: from, size2: size, proof } of vectors.consistency) {
      expect((await consistencyProof({ from, size }, read)).map(toHex)).toEqual(proof);
    }
  });
});

describe("the Merkle tree", () => {
  const all = naiveLeaves(35);
  const read = readerOf(all);
  const rootAt = (size) => naiveRoot(all.slice(0, size));

  it("hashes text as its UTF-8 bytes", () => {
    expect(leafHash("leaf 0")).toEqual(all[0]);
    expect(leafHash("é")).toEqual(leafHash(Uint8Array.of(0xc3, 0xa9)));
  });

  it("gives the naive tree's proofs for every pair of sizes, and verifies them", async () => {
    for (let size = 0; size <= all.length; size++) {
      const leaves = all.slice(0, size);
      const root = naiveRoot(leaves);
      for (let at = 0; at <= size; at++) {
        const proof = await consistencyProof({ from: at, size }, read);
        expect(proof.map(toHex)).toEqual(naiveConsistency(at, leaves).map(toHex));
        expect(verifyConsistency({ oldSize: at, oldRoot: rootAt(at), size, root, proof })).toBe(true);
        if (at === size) continue;
        const path = await inclusionProof({ index: at, size }, read);
        expect(path.map(toHex)).toEqual(naiveInclusion(at, leaves).map(toHex));
        expect(verifyInclusion({ leaf: all[at], index: at, size, proof: path, root })).toBe(true);
      }
    }
  });

  it("resumes from any stored frontier, and a clone leaves its source alone", async () => {
    for (let size = 0; size <= all.length; size++) {
      const range = new CompactRange(size, await read(frontierOf(size)));
      const clone = range.clone();
      for (const leaf of all.slice(size)) clone.append(leaf);
      expect([range.size, range.root(), clone.size, clone.root()]).toEqual([size, rootAt(size), 35, rootAt(35)]);
    }
  });

  it("proves with one read at sizes up to 2^53", async () => {
    // Where all leaves are equal, a node's hash depends on its level alone.
    const levels = [all[0]];
    while (levels.length < 53) levels.push(nodeHash(levels.at(-1), levels.at(-1)));
    const rootOf = (size) =>
      new CompactRange(
        size,
        frontierOf(size).map(({ level }) => levels[level]),
      ).root();
    await fc.assert(
      fc.asyncProperty(fc.maxSafeNat(), fc.maxSafeNat(), async (one, other) => {
        fc.pre(one > 0 && other > 0 && one !== other);
        const [at, size] = [Math.min(one, other), Math.max(one, other)];
        const readLevels = vi.fn(async (ids) => {
          expect(ids.every(({ level, index }) => Number.isInteger(index) && (index + 1) * 2 ** level <= size)).toBe(
            true,
          );
          return ids.map(({ level }) => levels[level]);
        });
        const root = rootOf(size);
        const path = await inclusionProof({ index: at, size }, readLevels);
        const proof = await consistencyProof({ from: at, size }, readLevels);
        expect(verifyInclusion({ leaf: all[0], index: at, size, proof: path, root })).toBe(true);
        expect(verifyConsistency({ oldSize: at, oldRoot: rootOf(at), size, root, proof })).toBe(true);
        expect(readLevels).toHaveBeenCalledTimes(2);
      }),
      {
        examples: [
          [2 ** 32, 2 ** 32 + 1],
          [2 ** 52, 2 ** 53 - 1],
          [2 ** 53 - 2, 2 ** 53 - 1],
        ],
      },
    );
  });

  it("refuses what is outside the tree, and a store with a hole", async () => {
    await expect(inclusionProof({ index: 5, size: 5 }, read)).rejects.toEqual(refused("invalid"));
    await expect(consistencyProof({ from: 6, size: 5 }, read)).rejects.toEqual(refused("invalid"));
    await expect(inclusionProof({ index: 0, size: 99 }, read)).rejects.toEqual(refused("corrupt"));
    expect(() => new CompactRange(3, [all[0]])).toThrow(refused("invalid"));
    expect(() => new CompactRange().append(new Uint8Array(31))).toThrow(refused("invalid"));
  });

  const inclusion = { leaf: all[6], index: 6, size: 13, root: rootAt(13), proof: naiveInclusion(6, all.slice(0, 13)) };
  const consistency = {
    oldSize: 6,
    oldRoot: rootAt(6),
    size: 13,
    root: rootAt(13),
    proof: naiveConsistency(6, all.slice(0, 13)),
  };
  const brokenProofs = ({ proof }) => ({
    ...Object.fromEntries(
      proof.map((hash, at) => [`a flipped bit in hash ${at}`, { proof: proof.with(at, flipped(hash)) }]),
    ),
    "a dropped first hash": { proof: proof.slice(1) },
    "a dropped last hash": { proof: proof.slice(0, -1) },
    "an added hash": { proof: [...proof, all[0]] },
    "swapped hashes": { proof: proof.toReversed() },
    "a short hash": { proof: proof.with(1, proof[1].subarray(1)) },
    "no hashes": { proof: [] },
    "another root": { root: rootAt(12) },
    "a doubled size": { size: 26 },
    "a fractional size": { size: 13.5 },
    "a size plus 2^32": { size: 13 + 2 ** 32 },
  });

  it.each(
    Object.entries({
      ...brokenProofs(inclusion),
      "another leaf": { leaf: all[7] },
      "the next index": { index: 7 },
      "a negative index": { index: -1 },
      "an inner node as the leaf": { leaf: nodeHash(all[6], all[7]), proof: inclusion.proof.slice(1) },
      "an empty tree": { index: 0, size: 0, proof: [], root: all[6] },
    }),
  )("refuses an inclusion proof with %s", (_, change) =>
    expect(verifyInclusion({ ...inclusion, ...change })).toBe(false),
  );

  it.each(
    Object.entries({
      ...brokenProofs(consistency),
      "another old root": { oldRoot: rootAt(5) },
      "another old size": { oldSize: 5 },
      "a tree that shrank": { oldSize: 13, oldRoot: rootAt(13), size: 6, root: rootAt(6) },
      "two roots at one size": { size: 6, proof: [] },
      "hashes at one size": { size: 6, root: rootAt(6) },
      "a false empty root": { oldSize: 0, proof: [] },
      "hashes from the empty tree": { oldSize: 0, oldRoot: rootAt(0) },
      "one root at two sizes": { oldSize: 4, oldRoot: rootAt(4), root: rootAt(4), proof: [] },
    }),
  )("refuses a consistency proof with %s", (_, change) =>
    expect(verifyConsistency({ ...consistency, ...change })).toBe(false),
  );
});
