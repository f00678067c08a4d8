import { openCheckpoint } from "../../core/crypto/checkpoint.ts";
import { toHex } from "../../core/crypto/encoding.ts";
import { leafHash } from "../../core/crypto/merkle.ts";
import { inclusionProof } from "../../ledger/read/merkle-proof.ts";
import { verifyInclusion } from "../../core/crypto/merkle-verify.ts";
import { verifierKey } from "../../core/crypto/verifier-key.ts";
import { isSignedContent } from "../../core/transitions/signed-steps.ts";
import type { Trajectory } from "../../core/transitions/trajectory.ts";
import { originOf } from "../../ledger/read/head.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { ifCorrupt, type RecordRow } from "../../ledger/read/store.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { isSigned, isSignedStep } from "../trajectories/check-signatures.ts";
import { isContentOfEvent } from "../../ledger/integrity/check-row.ts";

export interface InclusionCheck {
  isValid: boolean;
  leaf: string;
  path: string[];
  size: number;
  root: string;
  checkpoint: string;
}

export interface SignatureCheck {
  isValid: boolean;
  /** False once the content is gone: the signature then covers only a hash of it. */
  coversContent: boolean;
  key?: string;
  signature?: string;
  head?: string;
  /** The step that ends the batch, and carries the signature. */
  carrier?: number;
}

/** Proves the stored bytes against a checkpoint whose signature is checked under the key that the ledger names. */
export async function checkInclusion(ledger: Ledger, { index, bytes }: RecordRow): Promise<InclusionCheck> {
  const { head } = ledger;
  const checkpoint = ledger.checkpointOf(head);
  const { size, root } = openCheckpoint(checkpoint, [verifierKey(originOf(head.governance), head.governance.gateKey)]);
  const proof = await inclusionProof({ index, size }, ledger.store.nodes).catch(ifCorrupt([]));
  const leaf = leafHash(bytes);
  const isValid = verifyInclusion({ leaf, index, size, proof, root });
  return { isValid, leaf: toHex(leaf), path: proof.map(toHex), size, root: toHex(root), checkpoint };
}

/** From the stored content to its signature. For an event, that is along the agent's chain to the end of its batch. */
export async function checkSignature(
  ledger: Ledger,
  step: StepRecord,
  trajectory: Trajectory,
): Promise<SignatureCheck | undefined> {
  if (!step.event && !step.signed) return undefined;
  const payload = (await readPayloads<StepPayload>(ledger, [step.index])).get(step.index);
  if (!step.event) {
    const isValid = isSignedStep(step, ledger.head.governance) && (!payload || isSignedContent(step, payload));
    return { isValid, coversContent: payload !== undefined, key: step.signed?.key, signature: step.signed?.signature };
  }
  const links = trajectory.events.get(step.agent)?.slice(step.event.position) ?? [];
  const carrier = links.find((link) => link.step.event?.signature !== undefined);
  const isValid =
    carrier !== undefined &&
    links[0]?.step.event?.hash === step.event.hash &&
    isSigned(carrier, ledger.head.governance) &&
    (!payload || isContentOfEvent(step, payload));
  const { key, signature, head } = carrier?.step.event ?? {};
  return { isValid, coversContent: payload !== undefined, key, signature, head, carrier: carrier?.step.index };
}
