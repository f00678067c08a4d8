import { canonicalJson } from "../crypto/canonical.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { saltedHash } from "../engine/seal.ts";
import { isJsonObject, type Json, type JsonObject } from "../records/json.ts";
import type { LedgerRecord, StepRecord } from "../records/record.ts";

/** Of one length, so that nothing can be moved between a salt and what it salts. */
const SALT = /^[0-9a-f]{32}$/;

/** Why this is not the content that the record was made with, if it is not. */
export function contentFault(record: LedgerRecord, content: Json): string | undefined {
  if (!isJsonObject(content) || typeof content.salt !== "string" || !SALT.test(content.salt)) return "has no salt";
  const [committed, value] =
    record.kind === "step" ? [record.action, content.action] : ["text" in record && record.text, content.text];
  if (value === undefined || saltedHash(content.salt, value) !== committed) return "is not what the record hashed";
  if (record.kind !== "step") return undefined;
  if (!isJsonObject(value) || value.type !== record.effect.type) return "is another type of action than was judged";
  return record.event && !isSignedEvent(record, content) ? `is not the event that ${record.agent} signed` : undefined;
}

function isSignedEvent({ id, evidence, grant, event }: StepRecord, { time, nonce, action }: JsonObject): boolean {
  // A record leaves out an empty list of evidence, which the agent may have signed.
  return [evidence, evidence ?? []].some(
    (cited) => sha256Hex(canonicalJson({ id, time, nonce, action, evidence: cited, grant })) === event?.hash,
  );
}
