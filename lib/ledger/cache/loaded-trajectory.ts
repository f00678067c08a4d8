import { isErased } from "../../core/checks/lapse.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { emptyTrajectory, type Trajectory } from "../../core/transitions/trajectory.ts";
import { applyPayload, emptyContent, addsLabels, type TrajectoryContent } from "../../gate/content.ts";
import type { InheritedLabels, StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Head } from "../read/head.ts";
import { inSlices } from "../slices.ts";
import { corrupt, type RecordRow, type Store, unseal } from "../read/store.ts";
import { expiryKey } from "../read/erasures.ts";
import { RetryTransaction } from "../write/draft.ts";
import { foldOrRefuse, isInTree } from "../read/fold-chain.ts";

export const OTHER_CONTENT = "has lost its content, or has other content than it was hashed with";

/** One trajectory in memory. */
export interface LoadedTrajectory {
  trajectory: Trajectory;
  content: TrajectoryContent;
  /** Of the last record folded in, or -1. */
  lastIndex: number;
  /** A row after that one which the database lacks. It may have been this trajectory's. */
  missingAfter?: number;
  /** It holds changes that the ledger does not, and must not be used again. */
  isDirty: boolean;
}

export function emptyLoadedTrajectory(id: string): LoadedTrajectory {
  return { trajectory: emptyTrajectory(id), content: emptyContent(), lastIndex: -1, isDirty: false };
}

/** Folds stored rows and their content into a loaded trajectory. For rows lost from its very end, see `missingAfter`. */
export async function advance(loaded: LoadedTrajectory, rows: RecordRow[], store: Store, head: Head): Promise<void> {
  const last = rows.at(-1);
  if (!last) return;
  const records = await foldOrRefuse(loaded.trajectory, rows, { store, head });
  loaded.lastIndex = last.index;
  if (isErased(head.governance, loaded.trajectory)) return;
  const steps = records.flatMap(({ record }) => (record.kind === "step" ? [record] : []));
  await applyPayloads(loaded.content, steps, store, head);
}

/** Checked against the tree, or whoever could file a false expiry could make a reader forget its labels. */
async function hasExpired(chain: string, store: Store, head: Head): Promise<boolean> {
  const [row] = await store.rowsOfKeys([expiryKey(chain)], Number.MAX_SAFE_INTEGER);
  if (!row) return false;
  if (row.index >= head.tree.size) throw new RetryTransaction();
  const { record } = unseal(row);
  return record.kind === "expiry" && record.chain === chain && isInTree(store, head, row);
}

/** The labels that an entry's readers inherit. Its write is in another chain, so it is checked against the tree alone. */
async function inheritedLabelsOf(
  { chain, index }: { chain: string; index: number },
  payload: StepPayload | undefined,
  store: Store,
  head: Head,
): Promise<InheritedLabels | undefined> {
  if (head.governance.revocations.erased.has(chain)) return undefined;
  if (!payload && (await hasExpired(chain, store, head))) return undefined;
  const write = await store.record(index);
  if (write?.record.kind !== "step" || !(await isInTree(store, head, { index, bytes: write.bytes }))) {
    throw corrupt(index, "is not the one in the tree");
  }
  if (!isAuthentic(write.record, payload)) throw corrupt(index, OTHER_CONTENT);
  return payload.brings;
}

async function applyPayloads(content: TrajectoryContent, steps: StepRecord[], store: Store, head: Head): Promise<void> {
  const relevant = steps.filter((step, place) => addsLabels(step) || (place === 0 && content.salting === undefined));
  const indexes = relevant.flatMap(({ index, terms }) => (terms?.entry ? [index, terms.entry.index] : [index]));
  const payloads = await store.payloads<StepPayload>(indexes);
  for (const record of relevant) {
    const payload = payloads.get(record.index);
    if (!isAuthentic(record, payload)) {
      // If it expired after its rows were read, this throws for another try.
      await hasExpired(record.chain, store, head);
      throw corrupt(record.index, OTHER_CONTENT);
    }
    const entry = record.terms?.entry;
    const inherited = entry && (await inheritedLabelsOf(entry, payloads.get(entry.index), store, head));
    await inSlices(applyPayload(content, { record, payload, inherited }));
  }
}
