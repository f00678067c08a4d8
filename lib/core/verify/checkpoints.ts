import { type Checkpoint, openCheckpoint, parseCheckpoint } from "../crypto/checkpoint.ts";
import { verifyCosignature } from "../crypto/cosignature.ts";
import { equalBytes, fromHex } from "../crypto/encoding.ts";
import { verifyConsistency } from "../crypto/merkle-verify.ts";
import { parseKeyFor, type VerifierKey, verifierKey } from "../crypto/verifier-key.ts";
import type { Governance } from "../governance/state.ts";
import type { Findings } from "./findings.ts";
import type { GovernanceCheck } from "./governance.ts";
import type { ParsedHeader } from "./header.ts";
import type { Witnessed } from "./result.ts";
import type { GrowingTree } from "./tree.ts";

/** What is known once all the records have been read. */
export interface FinalState {
  opening: ParsedHeader & { note: string; checkpoint: Checkpoint };
  pinned: VerifierKey;
  governance: GovernanceCheck;
  tree: GrowingTree;
  findings: Findings;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function isSignedBy(note: string, origin: string, keys: string[]): boolean {
  return keys.some((key) => attempt(() => openCheckpoint(note, [verifierKey(origin, key)])));
}

function everyKey(pinned: VerifierKey, governance: Governance | undefined): string[] {
  return [...new Set([pinned.publicKey, ...(governance?.history.map(({ gateKey }) => gateKey) ?? [])])];
}

/** The one key that vouches for the first `size` records. Where a failure leaves that unknown, any of them will do. */
export function keysInForce({ pinned, governance, findings }: Omit<FinalState, "opening">, size: number): string[] {
  const version = governance.inForce?.history.findLast(({ index }) => index < size);
  const isKnown = version !== undefined && findings.damagedAt <= governance.end.line;
  return isKnown ? [version.gateKey] : everyKey(pinned, governance.latest);
}

/** The pinned key names record 0, record 0 names the gate's first key, and only a ratified amendment names another. */
export function checkCheckpoint(ending: FinalState): void {
  const { opening, pinned, governance, findings } = ending;
  const { origin, size } = opening.checkpoint;
  if (origin !== pinned.name) return findings.fail("key", "The key is for another ledger than this bundle.");
  const { latest, inForce } = governance;
  // What a cut bundle lacks may be the amendment that names its key.
  if (findings.has("cut") && !isSignedBy(opening.note, origin, everyKey(pinned, latest))) {
    return findings.fail("signature", "No key of the gate that the remaining records name has signed the checkpoint.");
  }
  if (inForce && !inForce.history.some(({ gateKey }) => gateKey === pinned.publicKey)) {
    findings.fail("key", "The key bears this ledger's name, but no record in the bundle puts it in force.");
  }
  if (isSignedBy(opening.note, origin, keysInForce(ending, size))) return;
  const message = isSignedBy(opening.note, origin, everyKey(pinned, latest))
    ? "The checkpoint is signed only by a key of the gate that was not in force at its last record."
    : "The checkpoint is not signed by the gate's key.";
  findings.fail("signature", message);
}

/** Undefined if the bundle holds no proof for that size. */
function isProvedToExtend({ opening }: FinalState, old: Checkpoint): boolean | undefined {
  const { size, root, origin } = opening.checkpoint;
  if (old.origin !== origin) return false;
  if (old.size === size) return equalBytes(old.root, root);
  const proofs = opening.earlier.filter((one) => attempt(() => parseCheckpoint(one.checkpoint).size) === old.size);
  if (proofs.length === 0) return undefined;
  return proofs.some(({ proof }) =>
    verifyConsistency({ oldSize: old.size, oldRoot: old.root, size, root, proof: proof.map(fromHex) }),
  );
}

/** Says whether the bundle was shown to extend the earlier checkpoint. */
export function checkSince(ending: FinalState, note: string): boolean {
  const { opening, tree, findings } = ending;
  const { origin, size } = opening.checkpoint;
  const old = parseCheckpoint(note);
  const before = findings.total;
  if (old.origin !== origin) findings.fail("since", "The earlier checkpoint is of another ledger.");
  else if (old.size > size) {
    findings.fail("rollback", `The ledger had ${old.size} records at the earlier checkpoint, and has ${size} here.`);
  } else if (!isSignedBy(note, origin, keysInForce(ending, old.size))) {
    findings.fail("since", "The earlier checkpoint is not signed by the gate's key of its time.");
  } else {
    const isExtended = tree.watchedRoot ? equalBytes(tree.watchedRoot, old.root) : isProvedToExtend(ending, old);
    if (isExtended === false) {
      findings.fail("rollback", `History was rewritten: the first ${old.size} records are not those signed earlier.`);
    } else if (isExtended === undefined) {
      const remedy = opening.selection ? " Ask for an export with --since and that checkpoint." : "";
      findings.fail("since", `The bundle does not show whether it extends the earlier checkpoint.${remedy}`);
    }
  }
  return findings.total === before;
}

/** A cosignature on an earlier checkpoint will do if it covers the first `needed` records. */
export function checkWitness(ending: FinalState, witnessKey: string, needed: number): Witnessed | undefined {
  const { opening, findings } = ending;
  const { name } = parseKeyFor("cosignature", witnessKey);
  let furthest: Witnessed | undefined;
  for (const note of [opening.note, ...opening.earlier.map(({ checkpoint }) => checkpoint)]) {
    const time = attempt(() => new Date(verifyCosignature(note, witnessKey).time * 1000).toISOString());
    const cosigned = time === undefined ? undefined : attempt(() => parseCheckpoint(note));
    if (!time || !cosigned || cosigned.size <= (furthest?.size ?? 0) || !isProvedToExtend(ending, cosigned)) continue;
    furthest = { name, size: cosigned.size, time };
  }
  if (!furthest) findings.fail("witness", `The bundle holds no cosignature of ${name} on this history.`);
  else if (furthest.size < needed) {
    const reach = `only the first ${furthest.size} of the ledger's ${opening.checkpoint.size} records`;
    findings.fail("witness", `The cosignature of ${name} covers ${reach}.`, furthest.size);
  }
  return furthest;
}
