import { HoldfastError } from "../records/errors.ts";
import { SIGNATURE_BYTES } from "./ed25519.ts";
import { concatBytes, fromBase64Url, fromHex, toBase64Url } from "./encoding.ts";
import { fromBigEndian } from "./integers.ts";
import { claimsKey, parseNote, signatureLine } from "./note.ts";
import { verifySignature, type Signer } from "./signature.ts";
import { keyIdOf, parseKeyFor, verifierKey } from "./verifier-key.ts";

// C2SP tlog-cosignature, version 1: a witness says that this was the latest checkpoint it knew of at some time.

export interface Cosignature {
  name: string;
  /** By the witness's clock, in seconds since 1970. */
  time: number;
  /** With its final newline, ready to be appended to the note. */
  line: string;
}

const TIME_BYTES = 8;

/** A witness's verifier key. Its type differs from a log's, so neither can stand for the other. */
export function witnessVerifierKey(name: string, publicKey: string): string {
  return verifierKey(name, publicKey, "cosignature");
}

/** The line to append to the note. `time` is in seconds since 1970. */
export function cosign(note: string, { name, signer, time }: { name: string; signer: Signer; time: number }): string {
  if (!Number.isSafeInteger(time) || time < 0) {
    throw new HoldfastError("invalid", "A cosignature's time must be a whole number of seconds.");
  }
  const signature = fromBase64Url(signer.sign(cosignedMessage(parseNote(note).text, time)));
  return signatureLine({
    name,
    id: keyIdOf({ name, publicKey: signer.publicKey, use: "cosignature" }),
    bytes: concatBytes(fromHex(time.toString(16).padStart(2 * TIME_BYTES, "0")), signature),
  });
}

/** This witness's latest cosignature on the note; `bad_signature` if it has none or a false one. The log's is not checked. */
export function verifyCosignature(note: string, witnessKey: string): Cosignature {
  const key = parseKeyFor("cosignature", witnessKey);
  const { text, signatures } = parseNote(note);
  let latest: Cosignature | undefined;
  for (const claimed of signatures.filter((signature) => claimsKey(signature, key))) {
    const time = Number(fromBigEndian(claimed.bytes.subarray(0, TIME_BYTES)));
    const signature = toBase64Url(claimed.bytes.subarray(TIME_BYTES));
    const isSound =
      claimed.bytes.length === TIME_BYTES + SIGNATURE_BYTES &&
      Number.isSafeInteger(time) &&
      verifySignature({ publicKey: key.publicKey, message: cosignedMessage(text, time), signature });
    if (!isSound)
      throw new HoldfastError("bad_signature", `The cosignature of ${key.name} does not fit the checkpoint.`);
    if (!latest || time > latest.time) latest = { name: key.name, time, line: signatureLine(claimed) };
  }
  if (!latest) throw new HoldfastError("bad_signature", `The witness ${key.name} has not cosigned the checkpoint.`);
  return latest;
}

function cosignedMessage(text: string, time: number): string {
  return `cosignature/v1\ntime ${time}\n${text}`;
}
