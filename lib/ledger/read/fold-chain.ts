// Folds a trajectory's stored chain: `foldOrRefuse` for the gate, and `foldChain` for pages.
import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { applyToTrajectory, emptyTrajectory, type Trajectory } from "../../core/transitions/trajectory.ts";
import type { Head } from "./head.ts";
import { corrupt, ifCorrupt, type RecordRow, type Store, unseal } from "./store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import type { LedgerRecord, StepRecord } from "../../core/records/record.ts";
import { type Damage, ledgerHealth } from "../integrity/damage.ts";
import { isStep } from "./parse.ts";
import type { Sealed } from "../../core/transitions/seal.ts";
import { leafHash } from "../../core/crypto/merkle.ts";
import { verifyInclusion } from "../../core/crypto/merkle-verify.ts";
import type { Sight } from "../sight/sight.ts";
import { veilFold } from "../sight/veil-fold.ts";
import { inclusionProof } from "./merkle-proof.ts";

const FIRST_PAGE = 100;
const SLICE = 250;
const CACHED_STEPS = 60_000;
/** After this long a chain is read and checked again from its first record. */
const TRUSTED_FOR_MS = 300_000;

/** A trajectory's chain as it is stored. It is for pages, so it goes on past damage, and notes it. */
export interface Fold {
  trajectory: Trajectory;
  steps: StepRecord[];
  records: number;
  lastIndex: number;
  /** The ledger's size when the chain was last read to its end; 0 if only its first page was. */
  size: number;
  checkedAt: number;
  damage?: { index: number; problem: string };
}

/** What a fold needs of the ledger. */
interface ChainSource {
  store: Store;
  damage: Damage;
  currentHead(): Promise<Head>;
  sight?: Sight;
}

interface Slot {
  fold: Fold;
  faults: string;
  oneAtATime: LimitFunction;
}

const caches = new WeakMap<Store, LRUCache<string, Slot>>();

export async function isInTree(store: Store, { tree }: Head, { index, bytes }: RecordRow): Promise<boolean> {
  const proof = await inclusionProof({ index, size: tree.size }, store.nodes);
  return verifyInclusion({ leaf: leafHash(bytes), index, size: tree.size, proof, root: tree.root() });
}

function continues({ id, root }: { id: string; root: string }, { chain, prev }: LedgerRecord): boolean {
  return prev === root && chain === id;
}

/**
 * The gate's fold. The rows must link up and end in the sealed tree, or it throws and leaves `trajectory` as it was.
 * So an edited row stops a trajectory rather than changing it.
 */
export async function foldOrRefuse(
  trajectory: Trajectory,
  rows: RecordRow[],
  { store, head }: { store: Store; head: Head },
): Promise<Sealed[]> {
  const records = rows.map(unseal);
  for (const [place, { record }] of records.entries()) {
    if (!continues({ id: trajectory.id, root: records[place - 1]?.root ?? trajectory.root }, record)) {
      throw corrupt(record.index, "does not follow the one before it in its chain");
    }
  }
  const last = rows.at(-1);
  if (last && !(await isInTree(store, head, last))) throw corrupt(last.index, "is not the one in the tree");
  for (const sealed of records) applyToTrajectory(trajectory, sealed, head.governance);
  return records;
}

function cacheOf(ledger: ChainSource): LRUCache<string, Slot> {
  const cache =
    caches.get(ledger.store) ??
    new LRUCache<string, Slot>({
      maxSize: CACHED_STEPS,
      sizeCalculation: ({ fold }): number => Math.min(10 + fold.records, CACHED_STEPS / 2),
    });
  caches.set(ledger.store, cache);
  return cache;
}

/** Pages keep masked content for as long as its fold lives. */
export function forgetFolds(store: Store, ids: Iterable<string>): void {
  for (const id of ids) caches.get(store)?.delete(id);
}

function emptyFold(id: string): Fold {
  if (!ID_PATTERN.test(id)) throw new HoldfastError("not_found", "No trajectory has this id.");
  return { trajectory: emptyTrajectory(id), steps: [], records: 0, lastIndex: -1, size: 0, checkedAt: Date.now() };
}

/** The whole chain. It is cached, and only its new records are read, unless verification has found something new. */
export async function foldChain(ledger: ChainSource, id: string): Promise<Fold> {
  const head = await ledger.currentHead();
  const cache = cacheOf(ledger);
  const faults = JSON.stringify(ledgerHealth().faults);
  const known = cache.get(id);
  const isFresh = known?.faults === faults && Date.now() - known.fold.checkedAt < TRUSTED_FOR_MS;
  const slot = known && isFresh ? known : { fold: emptyFold(id), faults, oneAtATime: pLimit(1) };
  cache.set(id, slot);
  await slot.oneAtATime(async () => {
    while (slot.fold.size < head.tree.size) await readOn(ledger, head, slot.fold, SLICE);
  });
  // Taken out first, or the cache would keep the weight that it had when empty.
  if (cache.peek(id) === slot && cache.delete(id) && slot.fold.records > 0) cache.set(id, slot);
  return found(slot.fold, ledger.sight);
}

/** Only the first records, so that a long trajectory opens as quickly as a short one. */
export async function foldChainStart(ledger: ChainSource, id: string): Promise<Fold> {
  const fold = emptyFold(id);
  await readOn(ledger, await ledger.currentHead(), fold, FIRST_PAGE + 1);
  // What is in sight may come later.
  if (ledger.sight && fold.size === 0 && !veilFold(fold, ledger.sight)) return foldChain(ledger, id);
  return found(fold, ledger.sight);
}

function found(fold: Fold, sight: Sight | undefined): Fold {
  const seen = sight ? veilFold(fold, sight) : fold;
  if (!seen?.records) throw new HoldfastError("not_found", "No trajectory has this id.");
  return seen;
}

async function readOn(ledger: ChainSource, head: Head, fold: Fold, count: number): Promise<void> {
  const query = { chain: fold.trajectory.id, from: fold.lastIndex + 1, to: head.tree.size, limit: count };
  const rows = await ledger.store.rows(query);
  const last = rows.at(-1);
  const isSound = (row: RecordRow): Promise<boolean> => isInTree(ledger.store, head, row).catch(ifCorrupt(false));
  // Asked before anything is folded, so that a lost connection leaves the fold as it was.
  const endsInTree = !last || (await isSound(last));
  const isAtEnd = rows.length < count;
  const end = last?.index ?? fold.lastIndex;
  const missing =
    isAtEnd && end >= 0 ? await ledger.damage.lastMissing(Math.max(end, fold.size - 1), head.tree.size) : undefined;
  let unlinked: number | undefined;
  rows.forEach((row, place) => {
    if (!foldRow(fold, row, head)) unlinked ??= place;
  });
  if (isAtEnd) fold.size = head.tree.size;
  if (unlinked !== undefined && !fold.damage) {
    const [before, row] = [rows[unlinked - 1], rows[unlinked]!];
    fold.damage = { index: row.index, problem: "does not follow the record before it" };
    // An edited record shows only in the link of the next one.
    if (before && !(await isSound(before)))
      fold.damage = { index: before.index, problem: "is not the one in the tree" };
  }
  if (last && !endsInTree) fold.damage ??= { index: last.index, problem: "is not the one in the tree" };
  if (missing !== undefined) fold.damage ??= { index: missing, problem: "is missing, and may have been its last" };
  await nextTurn();
}

/** False if the row does not continue the chain. */
function foldRow(fold: Fold, row: RecordRow, { governance }: Head): boolean {
  fold.records += 1;
  fold.lastIndex = row.index;
  try {
    const sealed = unseal(row);
    const { record } = sealed;
    const follows = continues(fold.trajectory, record);
    if (record.kind === "step" && !isStep(record)) return false;
    applyToTrajectory(fold.trajectory, sealed, governance);
    if (record.kind === "step") fold.steps.push(record);
    return follows;
  } catch {
    return false;
  }
}
