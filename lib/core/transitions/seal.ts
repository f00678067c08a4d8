import { canonicalJson } from "../crypto/canonical.ts";
import { chainHash, sha256Hex, ZERO_HASH } from "../crypto/hash.ts";
import { foundGovernance, type Governance } from "../governance/state.ts";
import type { Policy } from "../records/policy.ts";
import { type FoundingRecord, GOVERNANCE_CHAIN, type LedgerRecord, RECORD_VERSION } from "../records/record.ts";
import { LATEST_SEMANTICS } from "../records/semantics.ts";

/** A record with the exact bytes that are hashed and stored. */
export interface Sealed<Kind extends LedgerRecord = LedgerRecord> {
  record: Kind;
  bytes: string;
  hash: string;
  /** Its chain's root after it. */
  root: string;
}

export function seal<Kind extends LedgerRecord>(record: Kind, bytes: string = canonicalJson(record)): Sealed<Kind> {
  const hash = sha256Hex(bytes);
  return { record, bytes, hash, root: chainHash(record.prev, hash) };
}

/** The hash by which a record commits to erasable content. The salt keeps short content from being guessed. */
export function saltedHash(salt: string, content: unknown): string {
  return sha256Hex(salt + canonicalJson(content));
}

/** H(governance ‖ prev): names the whole state that a step was judged in. */
export function stateDigest({ governance, prev }: { governance: string; prev: string }): string {
  return chainHash(governance, prev);
}

export function foundingRecord(founding: { policy: Policy; gate: string; time: string }): FoundingRecord {
  const { policy, gate, time } = founding;
  const place = { v: RECORD_VERSION, index: 0, time, chain: GOVERNANCE_CHAIN, prev: ZERO_HASH } as const;
  return { ...place, kind: "founding", policy, gate, semantics: LATEST_SEMANTICS.version };
}

export function governanceFrom({ record, hash, root }: Sealed<FoundingRecord>): Governance {
  return foundGovernance(record, { ledger: hash, root });
}
