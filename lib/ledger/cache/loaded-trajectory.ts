import { isAuthentic } from "../../gate/payloads.ts";
import { emptyTrajectory, type Trajectory } from "../../core/transitions/trajectory.ts";
import { applyPayload, emptyContent, addsLabels, type TrajectoryContent } from "../../gate/content.ts";
import type { InheritedLabels, StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Head } from "../read/head.ts";
import { inSlices } from "../slices.ts";
import { corrupt, type RecordRow, type Store } from "../read/store.ts";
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
  if (head.governance.revocations.erased.has(loaded.trajectory.id)) return;
  const steps = records.flatMap(({ record }) => (record.kind === "step" ? [record] : []));
  await applyPayloads(loaded.content, steps, store, head);
}

/** The labels that an entry's readers inherit. Its write is in another chain, so it is checked against the tree alone. */
async function inheritedLabelsOf(
  { chain, index }: { chain: string; index: number },
  payload: StepPayload | undefined,
  store: Store,
  head: Head,
): Promise<InheritedLabels | undefined> {
  if (head.governance.revocations.erased.has(chain)) return undefined;
  const write = await store.record(index);
  if (write?.record.kind !== "step" || !(await isInTree(store, head, { index, bytes: write.bytes }))) {
    throw corrupt(index, "is not the one in the tree");
  }
  if (!isAuthentic(write.record, payload)) throw corrupt(index, OTHER_CONTENT);
  return payload.brings;
}

async function applyPayloads(content: TrajectoryContent, steps: StepRecord[], store: Store, head: Head): Promise<void> {
  const relevant = steps.filter((step, place) => addsLabels(step) || (place === 0 && content.salt === undefined));
  const indexes = relevant.flatMap(({ index, terms }) => (terms?.entry ? [index, terms.entry.index] : [index]));
  const payloads = await store.payloads<StepPayload>(indexes);
  for (const record of relevant) {
    const payload = payloads.get(record.index);
    if (!isAuthentic(record, payload)) throw corrupt(record.index, OTHER_CONTENT);
    const entry = record.terms?.entry;
    const inherited = entry && (await inheritedLabelsOf(entry, payloads.get(entry.index), store, head));
    await inSlices(applyPayload(content, { record, payload, inherited }));
  }
}
