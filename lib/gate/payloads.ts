import type { StepPayload } from "../core/records/payload.ts";
import type { StepRecord } from "../core/records/record.ts";
import { saltedHash } from "../core/transitions/seal.ts";
import { isSignedContent } from "../core/transitions/signed-steps.ts";
import { hashAction, saltingOf } from "./salts.ts";

/** Commits to what the gate noted of a step's labels, since later extraction leans on it. */
export function notesHash({ salt, redactions, sources, brings }: StepPayload): string | undefined {
  return redactions || sources || brings ? saltedHash(salt, { redactions, sources, brings }) : undefined;
}

/** Is this the payload that the record was made with? */
export function isAuthentic(record: StepRecord, payload: StepPayload | undefined): payload is StepPayload {
  if (payload === undefined) return false;
  try {
    const { salt, hash } = hashAction(saltingOf(payload), payload.action);
    return (
      hash === record.action &&
      salt === payload.salt &&
      notesHash(payload) === record.notes &&
      (!record.signed || isSignedContent(record, payload))
    );
  } catch {
    return false;
  }
}
