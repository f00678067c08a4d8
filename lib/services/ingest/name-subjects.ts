import { HoldfastError } from "../../core/records/errors.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { canonicalSubject } from "../../extract/subject.ts";
import type { Submission } from "../../gate/prepare.ts";
import { maskFor } from "../../gate/subject-masking.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import type { SubjectHashes, SubjectRow } from "../../ledger/tables/subjects.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";

interface Batch {
  attempt: Attempt;
  loaded: LoadedTrajectory;
  submissions: Submission[];
}

function subjectIn({ step: { action } }: Submission): SubjectReference | undefined {
  return action.type === "task" ? action.subject : undefined;
}

export function mayNameSubject(submission: Submission): boolean {
  return "key" in submission.step.action || subjectIn(submission) !== undefined;
}

/** Gives tasks their pseudonym and reads their recorded key. `record` also gets, by step id, the rows to store. */
export function withSubjectsNamed<Result>(
  batch: Batch,
  record: (named: Submission[], rows: Map<string, SubjectHashes>) => Promise<Result>,
): Promise<Result> {
  const references = batch.submissions.flatMap((submission) => subjectIn(submission) ?? []);
  if (new Set(references.map(canonicalSubject)).size > 1) {
    throw new HoldfastError("conflict", "These tasks have different subjects. Open a new trajectory for each subject.");
  }
  const recordWith = async (row?: SubjectRow): Promise<Result> => {
    const { named, rows } = await name(batch, row);
    return record(named, rows);
  };
  const [reference] = references;
  return reference === undefined ? recordWith() : batch.attempt.subjects.withRow(batch.attempt, reference, recordWith);
}

async function name(
  { attempt, loaded, submissions }: Batch,
  row: SubjectRow | undefined,
): Promise<{ named: Submission[]; rows: Map<string, SubjectHashes> }> {
  const [named, rows] = [[] as Submission[], new Map<string, SubjectHashes>()];
  const keys = new Map<string, string>();
  let mask = loaded.content.subject;
  for (const submission of submissions) {
    const { id, action } = submission.step;
    const one = { ...submission };
    if (row && subjectIn(submission) !== undefined) {
      rows.set(id, row);
      one.pseudonym = row.pseudonym;
      mask ??= maskFor(loaded.content, one);
    } else if ("key" in action) {
      const { key } = action;
      const masked = mask?.mask(key) ?? key;
      if (action.type === "memory.write") keys.set(key, masked);
      else keys.set(key, (one.memoryKey = keys.get(key) ?? (await attempt.subjects.recordedKey(attempt, key, masked))));
      if (action.type === "memory.write" && masked !== key) rows.set(id, await attempt.subjects.memoryKeyHashes(key));
    }
    named.push(one);
  }
  return { named, rows };
}
