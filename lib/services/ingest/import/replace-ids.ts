import { listedAgent } from "../../../core/checks/listed.ts";
import { toHex } from "../../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../../core/crypto/hash.ts";
import { defined } from "../../../core/records/json.ts";
import type { Action, ObservedStep } from "../../../core/records/step.ts";
import { holdsSubject, subjectFinder } from "../../../extract/subject.ts";
import type { Ledger } from "../../../ledger/ledger.ts";

const ID_FIELDS = ["of", "source", "group"];

/**
 * One trajectory's steps, with another name for each id that holds its subject, since the ledger would refuse it.
 * The name is a keyed hash, so that a second import finds the same steps.
 */
export async function withoutSubjectInIds(ledger: Ledger, steps: ObservedStep[]): Promise<ObservedStep[]> {
  const [subject] = steps.flatMap(({ action }) => (action.type === "task" ? (action.subject ?? []) : []));
  if (subject === undefined) return steps;
  const [find, secret] = [subjectFinder(subject), await ledger.subjectSecret()];
  const rename = (id: string): string =>
    holdsSubject(id, subject, find) ? `renamed.${toHex(hmacSha256(secret, `id ${id}`)).slice(0, 24)}` : id;
  const renameAgent = (id: string): string => (listedAgent(ledger.head.governance, id) ? id : rename(id));
  const renameIn = (action: Action): Action => {
    const fields = Object.entries(action).map(([name, value]: [string, unknown]) => {
      if (typeof value !== "string") return [name, value];
      if (name === "to" && action.type === "delegate") return [name, renameAgent(value)];
      if (name === "to") return [name, value.replace(/(?<=^agent:).*/, renameAgent)];
      return [name, ID_FIELDS.includes(name) ? rename(value) : value];
    });
    return Object.fromEntries(fields) as Action;
  };
  return steps.map((step) =>
    defined({
      ...step,
      trajectory: rename(step.trajectory),
      id: rename(step.id),
      agent: renameAgent(step.agent),
      grant: step.grant && rename(step.grant),
      evidence: step.evidence?.map(rename),
      action: renameIn(step.action),
    }),
  );
}
