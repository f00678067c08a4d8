import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { maskText } from "../../extract/mask.ts";
import { subjectFinder } from "../../extract/subject.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { pseudonymOf, trajectoriesOfSubject } from "./find-subject.ts";

export interface SubjectQuestion {
  subject: SubjectReference;
  reason: string;
  /** With neither, it is the operator at the command line. */
  person?: string;
  agent?: string;
}

export function withoutSubject(text: string, subject: SubjectReference): string {
  return maskText(text, subjectFinder(subject, true)(text));
}

/** The subject's pseudonym, if it is known. The question is on the ledger before anybody learns the answer. */
export async function lookUpSubject(ledger: Ledger, question: SubjectQuestion): Promise<string | undefined> {
  const { subject, reason, person, agent } = question;
  const pseudonym = await pseudonymOf(ledger, subject);
  const act = defined({ kind: "lookup", subject: pseudonym, agent } as const);
  const trajectories = pseudonym ? await trajectoriesOfSubject(ledger.store, pseudonym, ledger.head.tree.size) : [];
  // The note outlives the subject's trajectories, so their values are cut out too.
  const mentions = { trajectories, subject: String(subject) };
  await recordOversight(ledger, { act, person, note: withoutSubject(reason, subject), mentions });
  return pseudonym;
}

export function unknownSubject(): HoldfastError {
  return new HoldfastError(
    "invalid",
    "No trajectory has this subject, or all that had it are erased. Check its spelling and its case.",
  );
}
