import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { OversightAct, OversightRecord, StepRecord } from "../../core/records/record.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { maskText } from "../../extract/mask.ts";
import { subjectFinder } from "../../extract/subject.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { LOOKUP_KEY } from "../../ledger/tables/subjects.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { pseudonymOf, tasksOfSubject } from "./find-subject.ts";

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

/** A subject that has trajectories. */
export interface KnownSubject {
  pseudonym: string;
  /** The first task of each trajectory that the asker sees. */
  tasks: StepRecord[];
}

export async function inSight(ledger: Ledger, pseudonym: string): Promise<KnownSubject | undefined> {
  const all = await tasksOfSubject(ledger.store, pseudonym, (await ledger.currentHead()).tree.size);
  const tasks = all.filter((task) => sees(ledger.sight, task));
  return tasks.length > 0 ? { pseudonym, tasks } : undefined;
}

/** Records what somebody did about a subject. `actOn` makes the act from what they found, which they get afterwards. */
export async function recordAbout(
  ledger: Ledger,
  { subject, reason, person }: SubjectQuestion,
  actOn: (known: KnownSubject | undefined) => OversightAct,
): Promise<{ known?: KnownSubject; record: OversightRecord }> {
  const pseudonym = await pseudonymOf(ledger, subject);
  const known = pseudonym === undefined ? undefined : await inSight(ledger, pseudonym);
  // The reason outlives the subject's trajectories, so their values are cut out too.
  const mentions = { trajectories: known?.tasks.map(({ chain }) => chain), subject: String(subject) };
  const note = withoutSubject(reason, subject);
  return {
    known,
    record: await recordOversight(ledger, { act: actOn(known), person, note, mentions, key: LOOKUP_KEY }),
  };
}

/** The question is on the ledger before anybody learns the answer. */
export function lookUpSubject(ledger: Ledger, question: SubjectQuestion): ReturnType<typeof recordAbout> {
  return recordAbout(ledger, question, (known) =>
    defined({ kind: "lookup", subject: known?.pseudonym, agent: question.agent }),
  );
}

export function unknownSubject({ sight }: Ledger): HoldfastError {
  return new HoldfastError(
    "invalid",
    `No trajectory ${sight ? "that you can see " : ""}has this subject, or all that had it are erased. Check its spelling and its case.`,
  );
}
