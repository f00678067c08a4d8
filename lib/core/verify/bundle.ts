import { canonicalJson } from "../crypto/canonical.ts";
import { toHex } from "../crypto/encoding.ts";
import { sha256Hex } from "../crypto/hash.ts";
import type { Checkpoint } from "../crypto/checkpoint.ts";
import type { NodeId } from "../crypto/merkle.ts";
import type { StepPayload, TextPayload } from "../records/payload.ts";
import type { LedgerRecord } from "../records/record.ts";

export const BUNDLE_VERSION = 1;

/** What a partial bundle was asked to hold. A period's ends are ISO times, both included; either may be open. */
export type Asked = ({ trajectory: string } | Period) & Bounds;
export type Period = { from?: string; to?: string };

/** How a bundle was cut down for somebody who may not see everything. */
export type Bounds = {
  /** Every chain but governance stops before this time. */
  before?: string;
  /** It holds only trajectories that no agent but these teams' and its exporter's had a part in, and no oversight. */
  teams?: string[];
};

/** A chain's last record, and its root after it. */
export interface ChainHead {
  chain: string;
  index: number;
  root: string;
}

/** The gate's word on what a partial bundle holds. */
export interface Selection {
  asked: Asked;
  heads: ChainHead[];
  /** The subtrees from the last record to the end of the tree. */
  rest: string[];
  signature: string;
}

/** An earlier checkpoint, and the proof that the bundle's extends it. */
export interface EarlierCheckpoint {
  checkpoint: string;
  proof: string[];
}

export interface Header {
  holdfast: typeof BUNDLE_VERSION;
  checkpoint: string;
  /** Each trajectory's last record is marked, so that a verifier knows when to forget it. */
  marked?: true;
  selection?: Selection;
  earlier?: EarlierCheckpoint[];
}

/** The part of a payload that a record's hashes cover. */
export type Content = Pick<StepPayload, "salt" | "action" | "time" | "nonce"> | TextPayload;

export interface RecordLine {
  record: LedgerRecord;
  last?: true;
  /** With `last`: the chain's root after this record, by which an edit to it can be named. */
  root?: string;
  /** In a partial bundle: the subtrees between the record before it and this one. */
  proof?: string[];
  content?: Content;
  /** The leaf that the ledger's tree holds here, where the exporter found other bytes. */
  leaf?: string;
}

export function selectionMessage(
  { origin, size, root }: Checkpoint,
  { asked, heads }: Pick<Selection, "asked" | "heads">,
): string {
  return `holdfast/selection/v1\n${sha256Hex(canonicalJson({ origin, size, root: toHex(root), asked, heads }))}`;
}

/** The fewest perfect subtrees that cover the leaves from `start` up to, and without, `end`. */
export function subtreesBetween(start: number, end: number): NodeId[] {
  const nodes: NodeId[] = [];
  for (let at = start; at < end;) {
    let level = 0;
    while (at % 2 ** (level + 1) === 0 && at + 2 ** (level + 1) <= end) level++;
    nodes.push({ level, index: at / 2 ** level });
    at += 2 ** level;
  }
  return nodes;
}
