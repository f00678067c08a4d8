import { canonicalJson } from "../crypto/canonical.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { differences } from "../transitions/repeat.ts";
import { saltedHash } from "../transitions/seal.ts";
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
  if (!hasTermsOf(record, value)) return "sets other terms than were judged";
  return record.event && !isSignedEvent(record, content) ? `is not the event that ${record.agent} signed` : undefined;
}

/** The members that a record copies from its action unchanged. */
const COPIED = ["scope", "reserved", "expires", "uses", "group", "key", "permits", "source", "of", "ok", "utility"];

/** Else the gate could record a wider grant than the one that an agent signed. */
function hasTermsOf({ terms = {} }: StepRecord, action: JsonObject): boolean {
  const names = action.type === "delegate" ? [...COPIED, "to"] : COPIED;
  const stated = {
    ...Object.fromEntries(names.map((name) => [name, action[name]])),
    labels: without(action.labels, ["patterns", "paths", "values", "facts"]),
    rules: without(action.rules, ["text"]),
    entry: terms.entry,
  };
  return differences(stated, terms).length === 0;
}

function without(table: Json | undefined, erasable: string[]): object | undefined {
  if (!isJsonObject(table)) return undefined;
  const lasting = (entry: Json): object =>
    Object.fromEntries(Object.entries(entry ?? {}).filter(([name]) => !erasable.includes(name)));
  return Object.fromEntries(Object.entries(table).map(([id, entry]) => [id, lasting(entry)]));
}

function isSignedEvent({ id, evidence, grant, event }: StepRecord, { time, nonce, action }: JsonObject): boolean {
  // A record leaves out an empty list of evidence, which the agent may have signed.
  return [evidence, evidence ?? []].some(
    (cited) => sha256Hex(canonicalJson({ id, time, nonce, action, evidence: cited, grant })) === event?.hash,
  );
}
