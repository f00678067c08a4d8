import { foundingRecord, seal } from "../../../core/transitions/seal.ts";
import type { Policy } from "../../../core/records/policy.ts";

/** All that record 0 will hold. */
export interface Charter {
  policy: Policy;
  gate: string;
  time: string;
}

/** The ledger's id to be. Each founder's browser computes it for itself. */
export function foundingDigest(charter: Charter): string {
  return seal(foundingRecord(charter)).hash;
}

export function confirmationMessage(digest: string): string {
  return `holdfast/found/v1\n${digest}`;
}
