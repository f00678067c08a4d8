import type { Asked } from "./bundle.ts";

/** What the verifier is told to trust. None of it may come from the bundle. */
export interface Trust {
  /** The ledger's verifier key, as in `verifier.key`. */
  key: string;
  /** An earlier checkpoint, which the bundle must extend. */
  since?: string;
  /** Verifier keys of witnesses, each of which must have cosigned. */
  witnesses?: string[];
}

/** Stable names, listed in docs/evidence.md. */
export type FailureCode =
  | "cut"
  | "malformed"
  | "shape"
  | "version"
  | "missing"
  | "order"
  | "time"
  | "chain"
  | "altered"
  | "tree"
  | "checkpoint"
  | "signature"
  | "key"
  | "founding"
  | "governance"
  | "decision"
  | "caller"
  | "event"
  | "agent"
  | "fork"
  | "memory"
  | "redemption"
  | "motion"
  | "vote"
  | "enrolment"
  | "retention"
  | "oversight"
  | "content"
  | "selection"
  | "rollback"
  | "since"
  | "witness";

export interface Failure {
  code: FailureCode;
  index?: number;
  /** For a line that cannot be read, or a cut: the line of the file, from 1. */
  line?: number;
  /** It may hold names from the bundle, so show it as text. */
  message: string;
}

/** What was checked, whether or not it passed. */
export interface Counts {
  trajectories: number;
  decisions: number;
  eventSignatures: number;
  /** Steps sent to the gate with their agent's signature, and those of them whose content was compared with it. */
  stepSignatures: number;
  signedContents: number;
  /** Steps that are neither signed nor events. */
  unsignedSteps: number;
  votes: number;
  contents: number;
  /** Records that could not be judged again, because of a failure before them. */
  skipped: number;
}

export interface LedgerFacts {
  /** The hash of record 0. */
  digest: string;
  name?: string;
  founded: string;
  policyVersion: number;
  /** Each key of the gate, and the record that put it in force. */
  gateKeys: { key: string; index: number }[];
  /** The founding authorities. Every later one was ratified by a line of votes that starts with these keys. */
  authorities: { id: string; keys: string[] }[];
}

export interface Witnessed {
  name: string;
  /** How many records its cosignature covers, and when it was made. */
  size: number;
  time: string;
}

export interface Verification {
  ok: boolean;
  /** The records in the file. */
  records: number;
  failures: Failure[];
  /** Failures past the first 10,000, which are counted and not listed. */
  unlisted: number;
  checkpoint?: { origin: string; size: number; root: string };
  ledger?: LedgerFacts;
  /** Present for a partial bundle. */
  asked?: Asked;
  /** The size of the earlier checkpoint that the bundle was shown to extend. */
  since?: number;
  witnesses: Witnessed[];
  checked: Counts;
  notProved: string[];
}
