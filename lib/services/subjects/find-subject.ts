import type { ErasureBody } from "../../core/records/motion.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { corrupt, type Store, unseal } from "../../ledger/read/store.ts";
import { findPseudonym, subjectHashes, subjectKey } from "../../ledger/tables/subjects.ts";

/** Undefined unless some of their content is kept, or a hold names them. It records nothing, so people and agents ask through `lookUpSubject`. */
export async function pseudonymOf(ledger: Ledger, reference: SubjectReference): Promise<string | undefined> {
  return findPseudonym(ledger.database, subjectHashes(await ledger.subjectSecret(), reference));
}

/** The first task of each of a subject's trajectories below `size`, erased ones too, in the ledger's order. */
export async function tasksOfSubject(store: Store, pseudonym: string, size: number): Promise<StepRecord[]> {
  const tasks = new Map<string, StepRecord>();
  for (const row of await store.rows({ key: subjectKey(pseudonym), to: size })) {
    const { record } = unseal(row);
    if (record.kind !== "step" || record.terms?.subject !== pseudonym) {
      throw corrupt(row.index, "is filed under another key");
    }
    if (!tasks.has(record.chain)) tasks.set(record.chain, record);
  }
  return [...tasks.values()];
}

export async function trajectoriesOfSubject(store: Store, pseudonym: string, size: number): Promise<string[]> {
  return (await tasksOfSubject(store, pseudonym, size)).map(({ chain }) => chain);
}

/** What an erasure would take, if it were ratified when the ledger had `size` records. */
export async function trajectoriesToErase(store: Store, body: ErasureBody, size: number): Promise<string[]> {
  return "trajectory" in body ? [body.trajectory] : trajectoriesOfSubject(store, body.subject, size);
}
