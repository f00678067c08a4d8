import { equalBytes } from "../../core/crypto/encoding.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { memoryRowKey } from "../cache/memory-lookups.ts";
import type { Content } from "../content/vault.ts";
import { hasHappened } from "../../core/records/decision.ts";
import type { StepPayload, TextPayload } from "../../core/records/payload.ts";
import { type LedgerRecord, OVERSIGHT_CHAIN, type StepRecord } from "../../core/records/record.ts";
import { DATE_KEY, expiryKey } from "../read/erasures.ts";
import { parseObject } from "../read/parse.ts";
import { standingKeyOf } from "../read/standing-rows.ts";
import { commentKey, invitationKey } from "../read/store.ts";
import { subjectKey, subjectKeyOf } from "../tables/subjects.ts";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { defined } from "../../core/records/json.ts";

export interface StoredRow {
  index: number;
  chain: string;
  kind: string;
  time: number;
  key: string | null;
  bytes: string;
  leaf: Uint8Array;
  seal: string | null;
  content?: Content;
}

/** Which of the rows' trajectories are erased, and whether any trajectory at all is. */
export interface Erased {
  has: (trajectory: string) => boolean;
  isAny: boolean;
  /** The rows whose texts an erasure destroyed for quoting a value. */
  texts?: ReadonlySet<number>;
}

/**
 * What is wrong with one row, taken alone. `leaf` is the hash of its bytes.
 * Its links need no check of their own: the bytes hold `prev`, and the sealed tree holds the bytes.
 */
export function problemOf(row: StoredRow, leaf: Uint8Array, erased: Erased): string | undefined {
  if (!equalBytes(leaf, row.leaf)) return "does not match its hash in the tree";
  const record = parseObject(row.bytes) as LedgerRecord | undefined;
  if (record?.index !== row.index) return "is out of place";
  if (record.chain !== row.chain) return "is filed under another chain";
  if (record.kind !== row.kind) return "is filed as another kind";
  if (Date.parse(record.time) !== row.time) return "is filed under another time";
  try {
    if (row.key !== keyOf(record)) return "is filed under another key";
    return payloadProblemOf(record, row, erased);
  } catch {
    return "cannot be read";
  }
}

/** The chains and memory keys that a faulty row is filed under, and those that its bytes name. */
export function concernedBy(row: StoredRow): string[] {
  const record = parseObject(row.bytes) as Partial<StepRecord> | undefined;
  const key = record?.effect?.type === "memory.write" ? record.terms?.key : undefined;
  const subject = record?.terms?.subject;
  const names = [row.chain, row.key, record?.chain, typeof key === "string" ? memoryRowKey(key) : undefined];
  if (typeof subject === "string") names.push(subjectKey(subject));
  return names.filter((name) => typeof name === "string");
}

function keyOf(record: LedgerRecord): string | null {
  if (record.kind === "comment") return commentKey(record.motion);
  if (record.kind === "expiry") return expiryKey(record.chain);
  if (record.kind === "date") return DATE_KEY;
  if (record.kind === "invite") return invitationKey(record.invited);
  if (record.kind !== "step" || record.effect.type !== "memory.write" || !hasHappened(record)) {
    return subjectKeyOf(record) ?? standingKeyOf(record) ?? null;
  }
  return record.terms?.key === undefined ? null : memoryRowKey(record.terms.key);
}

const OTHER_CONTENT = "has other content than it was hashed with";

function payloadProblemOf(record: LedgerRecord, { content: stored }: StoredRow, erased: Erased): string | undefined {
  const hash = record.kind === "step" ? record.action : "text" in record ? record.text : undefined;
  if (!stored) {
    // A note goes with whichever trajectory it was about, which its record does not name.
    const mayBeErased = record.chain === OVERSIGHT_CHAIN ? erased.isAny : erased.has(record.chain);
    return hash === undefined || mayBeErased || (record.kind !== "step" && erased.texts?.has(record.index))
      ? undefined
      : "has lost its content";
  }
  if (record.kind === "step" && stored.trajectory !== record.chain) {
    return "has its content filed under another trajectory";
  }
  if (erased.has(record.chain)) return "still has content that was erased";
  if (!stored.hasKey) return "has lost the key to its content";
  const payload = parseObject(stored.body ?? "");
  if (!payload || hash === undefined) return OTHER_CONTENT;
  if (record.kind !== "step") {
    const { salt, text } = payload as unknown as TextPayload;
    return saltedHash(salt, text) === hash ? undefined : OTHER_CONTENT;
  }
  const content = payload as unknown as StepPayload;
  return isAuthentic(record, content) && (!record.event || isContentOfEvent(record, content))
    ? undefined
    : OTHER_CONTENT;
}

/** Is this the content that the agent's signed event hashed? */
export function isContentOfEvent(
  { id, evidence, grant, event }: StepRecord,
  { time, nonce, action }: StepPayload,
): boolean {
  // A record does not tell an empty list of evidence from none.
  return (evidence ? [evidence] : [undefined, []]).some(
    (cited) => sha256Hex(canonicalJson(defined({ id, time, nonce, action, evidence: cited, grant }))) === event?.hash,
  );
}
