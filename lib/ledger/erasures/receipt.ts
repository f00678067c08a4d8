// An erasure's receipt is a C2SP signed note for people, and then one line of JSON: the records that prove it.
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { openCheckpoint, restoreNote } from "../../core/crypto/checkpoint.ts";
import { fromHex } from "../../core/crypto/encoding.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { verifyByKey } from "../../core/crypto/keys.ts";
import { verifyInclusion } from "../../core/crypto/merkle-verify.ts";
import { leafHash } from "../../core/crypto/merkle.ts";
import { voteMessage } from "../../core/crypto/messages.ts";
import { claimsKey, openNote, parseNote } from "../../core/crypto/note.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import { motionDigest } from "../../core/governance/motions.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import { hashSchema } from "../../core/records/schemas/names.ts";
import { decodeText } from "../../core/records/text.ts";
import { recordShape } from "../../core/verify/record-shape.ts";
import { parseObject } from "../read/parse.ts";

export const RECEIPT_TITLE = "RECEIPT FOR AN ERASURE";
const PROOF_START = '{"checkpoint":';

const proofSchema = z.strictObject({
  checkpoint: z.string(),
  /** The motion, and then its votes. */
  records: z.array(
    z.strictObject({
      record: z.custom<LedgerRecord>((record) => recordShape(record) === undefined),
      proof: z.array(hashSchema),
    }),
  ),
});
export type ReceiptProof = z.infer<typeof proofSchema>;

/** The last line of the words, which ties them to the proof. */
export function proofLine(proof: ReceiptProof): string {
  return `Proof: ${sha256Hex(canonicalJson(proof))}\n`;
}

/** The file's text, if it is a receipt. A pipe can be read only once, so it is left for another reader. */
export async function readReceipt(path: string): Promise<string | undefined> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  const start = await buffer(createReadStream(path, { end: 255 })).catch(() => Buffer.alloc(0));
  // Without the bytes of a byte-order mark or of UTF-16.
  const isReceipt = start
    .toString("latin1")
    .replace(/[^ -~]/g, "")
    .trimStart()
    .startsWith(RECEIPT_TITLE);
  return isReceipt ? decodeText(await readFile(path), { file: path, isSigned: true }) : undefined;
}

/** It verifies nothing. Line ends may have been changed, as mail does. */
export function parseReceipt(saved: string): { note: string; proof: ReceiptProof } {
  const text = restoreNote(saved);
  const at = text.lastIndexOf(`\n${PROOF_START}`);
  const { data: proof } = proofSchema.safeParse(at < 0 ? undefined : parseObject(text.slice(at)));
  if (!proof) throw new HoldfastError("invalid", "The proof on the receipt's last line is missing, cut or damaged.");
  return { note: restoreNote(text.slice(0, at)), proof };
}

export interface CheckedReceipt {
  ledger: string;
  motion: string;
  time: string;
  trajectories: string[];
  /** Those whose approval is in it. */
  approvers: string[];
}

function assertThat(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new HoldfastError("bad_signature", problem);
}

function signedWords(note: string, keys: string[]): string {
  try {
    return openNote(note, keys).text;
  } catch (error) {
    if (!isHoldfastError(error, "bad_signature")) throw error;
    throw new HoldfastError("bad_signature", "Its words or its signature were changed after the gate signed it.");
  }
}

/**
 * Throws unless one of the ledger's `keys` signed the words and the checkpoint, and the votes are in its tree. That the
 * voters were a quorum of authorities is the gate's word here: a bundle proves it.
 */
export function checkReceipt(saved: string, keys: string[]): CheckedReceipt {
  const { note, proof } = parseReceipt(saved);
  const trusted = keys.map((key) => parseKeyFor("note", key));
  const { signatures } = parseNote(note);
  assertThat(
    signatures.some(({ name }) => name === trusted[0]?.name),
    "The receipt is of another ledger than this key is.",
  );
  assertThat(
    signatures.some((signature) => trusted.some((key) => claimsKey(signature, key))),
    "A later key of the gate signed the receipt. To show that it succeeded this one, add --bundle with a bundle made since.",
  );
  assertThat(signedWords(note, keys).endsWith(proofLine(proof)), "The proof is not the one that the gate signed.");
  const { origin, size, root } = openCheckpoint(proof.checkpoint, keys);
  for (const { record, proof: path } of proof.records) {
    const inclusion = { leaf: leafHash(canonicalJson(record)), index: record.index, size, root };
    assertThat(
      verifyInclusion({ ...inclusion, proof: path.map(fromHex) }),
      `Record ${record.index} is not in the ledger.`,
    );
  }

  const ledger = origin.replace(/^holdfast\//, "");
  const [motion, ...rest] = proof.records.map(({ record }) => record);
  const isErasure = motion?.kind === "motion" && motion.body.kind === "erasure";
  assertThat(isErasure && motion.digest === motionDigest(ledger, motion), "Its motion is no erasure of this ledger.");
  const votes = rest.flatMap((vote) => (vote.kind === "vote" && vote.motion === motion.id ? [vote] : []));
  for (const { key: publicKey, vote, signature, authority } of votes) {
    const isSigned = verifyByKey({ publicKey, message: voteMessage(motion.digest, vote), signature });
    assertThat(isSigned, `The vote of ${authority} is not signed.`);
  }
  const deciding = votes.at(-1);
  assertThat(deciding?.outcome === "ratified", "Its motion was not ratified.");
  const approvers = [...new Set(votes.flatMap(({ vote, authority }) => (vote === "approve" ? authority : [])))];
  return { ledger, motion: motion.id, time: deciding.time, trajectories: erasedBy(motion.body, deciding), approvers };
}
