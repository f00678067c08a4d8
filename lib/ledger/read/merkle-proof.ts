import { HoldfastError } from "../../core/records/errors.ts";
import { frontierOf, isTreeSize, rootOfFrontier, type NodeId } from "../../core/crypto/merkle.ts";

/** The stored hashes of these nodes, in the order asked. */
export type ReadNodes = (ids: NodeId[]) => Promise<Uint8Array[]>;

/** The leaves from `start` up to, and without, `end`. */
interface Span {
  start: number;
  end: number;
}

/** Shows that leaf `index` is in the tree of `size` leaves. It reads once at most. */
export async function inclusionProof(
  { index, size }: { index: number; size: number },
  read: ReadNodes,
): Promise<Uint8Array[]> {
  if (!isTreeSize(index) || !isTreeSize(size) || index >= size) {
    throw new HoldfastError("invalid", `A tree of ${size} leaves has no leaf ${index}.`);
  }
  const { siblings } = descend({ index, size }, ({ start, end }) => end - start === 1);
  return rootsOf(siblings, read);
}

/** Shows that the tree of `size` leaves extends the one of `from` leaves. It reads once at most. */
export async function consistencyProof(
  { from, size }: { from: number; size: number },
  read: ReadNodes,
): Promise<Uint8Array[]> {
  if (!isTreeSize(from) || !isTreeSize(size) || from > size) {
    throw new HoldfastError("invalid", `A tree of ${size} leaves cannot extend one of ${from}.`);
  }
  if (from === 0) return [];
  const { reached, siblings } = descend({ index: from - 1, size }, ({ end }) => end === from);
  // A subtree that starts at 0 is the old tree itself, whose root the verifier holds.
  return rootsOf(reached.start === 0 ? siblings : [reached, ...siblings], read);
}

/** Walks from the root towards a leaf. The siblings that it passes come back lowest first. */
function descend(
  { index, size }: { index: number; size: number },
  isGoal: (span: Span) => boolean,
): { reached: Span; siblings: Span[] } {
  let reached = { start: 0, end: size };
  const siblings: Span[] = [];
  while (!isGoal(reached)) {
    const { start, end } = reached;
    let width = 1;
    while (width * 2 < end - start) width *= 2;
    const left = { start, end: start + width };
    const right = { start: start + width, end };
    reached = index < left.end ? left : right;
    siblings.push(reached === left ? right : left);
  }
  return { reached, siblings: siblings.reverse() };
}

async function rootsOf(spans: Span[], read: ReadNodes): Promise<Uint8Array[]> {
  if (spans.length === 0) return [];
  const groups = spans.map(({ start, end }) =>
    frontierOf(end - start).map(({ level, index }) => ({ level, index: index + start / 2 ** level })),
  );
  const ids = groups.flat();
  const hashes = await read(ids);
  if (hashes.length !== ids.length || ids.some((_, at) => !hashes[at])) {
    throw new HoldfastError("corrupt", "A node of the Merkle tree is missing.");
  }
  let offset = 0;
  return groups.map((group) => rootOfFrontier(hashes.slice(offset, (offset += group.length))));
}
