import { canonicalJson } from "../../core/crypto/canonical.ts";
import { equalBytes } from "../../core/crypto/encoding.ts";
import { ZERO_HASH } from "../../core/crypto/hash.ts";
import { CompactRange, frontierOf, leafHash } from "../../core/crypto/merkle.ts";
import { isEnrolmentEvent } from "../../core/governance/enrolled.ts";
import { repeatOnGovernance } from "../../core/transitions/repeat.ts";
import { governanceFrom, type Sealed } from "../../core/transitions/seal.ts";
import { applyToGovernance, type GovernanceEvent } from "../../core/governance/apply.ts";
import { timeAfter } from "../../core/governance/halts.ts";
import { motionDigest } from "../../core/governance/motions.ts";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { GOVERNANCE_CHAIN, type LedgerRecord, OVERSIGHT_CHAIN, RECORD_VERSION } from "../../core/records/record.ts";
import { semanticsNumbered } from "../../core/records/semantics.ts";
import type { Base } from "../write/batch.ts";
import type { Database } from "../database/database.ts";
import { type Head, sealOf } from "./head.ts";
import type { Keyring } from "../keys/keyring.ts";
import { corrupt, type RecordRow, Store, unseal } from "./store.ts";

export interface StoredHead extends Head {
  last: Base;
}

/**
 * Reads the head as the database now has it, or undefined if that is no further than `known`.
 * The work grows with the governance chain, and not with the ledger.
 */
export async function readHead(
  database: Database,
  keyring: Keyring,
  known?: Head & { last?: Base },
): Promise<StoredHead | undefined> {
  const [last] = await database.query<RecordRow & { seal: string | null; knownLeaf: Uint8Array | null }>(
    `SELECT "index", seal, CASE WHEN "index" > $1 THEN bytes END AS bytes,
       (SELECT leaf FROM records WHERE "index" = $1) AS "knownLeaf"
     FROM records ORDER BY "index" DESC LIMIT 1`,
    [known?.last?.index ?? -1],
  );
  const size = last ? last.index + 1 : 0;
  const knownSize = known?.tree.size ?? 0;
  if (size < knownSize) throw corrupt(size, "is gone");
  // A database that went back and has grown again is no shorter, and bears good seals.
  if (known?.last && !(last?.knownLeaf && equalBytes(last.knownLeaf, known.last.leaf))) {
    throw corrupt(known.last.index, "is not the one that this server saw");
  }
  if (!last || size === knownSize) return undefined;

  const store = new Store(database);
  const [[added = []], frontier, oversight] = await Promise.all([
    store.chains([{ chain: GOVERNANCE_CHAIN, after: knownSize - 1 }], size),
    store.nodes(frontierOf(last.index)),
    store.lastOfChain(OVERSIGHT_CHAIN, size),
  ]);
  const { time: latest } = unseal(last).record;
  const governance = added
    .map(unseal)
    .reduce((before: Governance | undefined, sealed) => foldGovernance(before, sealed, latest), known?.governance);
  if (!governance) throw corrupt(0, "is gone");
  // The last leaf is hashed again, so that the seal covers the bytes from which the ledger's time is taken.
  const tree = new CompactRange(last.index, frontier);
  const leaf = leafHash(last.bytes);
  tree.append(leaf);
  if (last.seal !== sealOf({ tree, governance }, keyring)) {
    throw corrupt(last.index, "does not bear the gate's seal over the tree and the governance chain");
  }
  const time = Date.parse(timeAfter(governance, unseal(last).record));
  return { tree, governance, oversightRoot: oversight?.root ?? ZERO_HASH, time, last: { index: last.index, leaf } };
}

function foldGovernance(governance: Governance | undefined, sealed: Sealed, latest: string): Governance {
  const { record, root } = sealed;
  if (record.v !== RECORD_VERSION || ("semantics" in record && !semanticsNumbered(record.semantics))) {
    throw fromLaterRelease(record.index);
  }
  if (record.prev !== (governance?.root ?? ZERO_HASH))
    throw corrupt(record.index, "does not follow the one before it in the governance chain");
  if (!governance && record.kind === "founding") return governanceFrom({ ...sealed, record });
  if (!governance || !isGovernanceEvent(record)) throw corrupt(record.index, "does not belong in the governance chain");
  // Votes are counted again, so even the gate's own key cannot put a policy in force, or enrol an agent.
  if (record.kind === "motion" && record.digest !== motionDigest(governance.ledger, record)) {
    throw corrupt(record.index, "is not the motion that its digest names");
  }
  // An approval that has run out admits nothing more, so its signatures need not slow every start.
  const isLive = record.kind === "standing" && record.approvals.every(({ standing }) => standing.until > latest);
  const isRepeated = record.kind === "vote" || record.kind === "upgrade" || isLive || isEnrolmentEvent(record);
  if (isRepeated && !isRepeatable(governance, sealed)) {
    throw corrupt(record.index, `is no valid ${record.kind}`);
  }
  return applyToGovernance(governance, record, root);
}

function isGovernanceEvent(record: LedgerRecord): record is GovernanceEvent {
  return (
    ["motion", "vote", "withdrawal", "upgrade", "halt", "hold", "standing", "retraction"].includes(record.kind) ||
    isEnrolmentEvent(record)
  );
}

function isRepeatable(governance: Governance, { record, bytes }: Sealed): boolean {
  try {
    return canonicalJson(repeatOnGovernance(governance, record)) === bytes;
  } catch {
    return false;
  }
}

function fromLaterRelease(index: number): HoldfastError {
  return new HoldfastError("unavailable", `Record ${index} needs a later release of Holdfast.`);
}
