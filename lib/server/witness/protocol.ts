import { parseTreeSize } from "../../core/crypto/checkpoint.ts";
import { fromBase64, toBase64 } from "../../core/crypto/encoding.ts";
import { HASH_BYTES } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";

// C2SP tlog-witness: what the witness and its client both need.

export interface Submission {
  /** The size that the sender believes the witness last cosigned. */
  oldSize: number;
  proof: Uint8Array[];
  note: string;
}

export const ADD_CHECKPOINT_PATH = "/add-checkpoint";
export const SIZE_CONTENT_TYPE = "text/x.tlog.size";
export const MAX_BODY_BYTES = 64 * 1024;
const MAX_PROOF_HASHES = 63;

export function formatSubmission({ oldSize, proof, note }: Submission): string {
  return [`old ${oldSize}`, ...proof.map(toBase64), "", note].join("\n");
}

export function parseSubmission(body: string): Submission {
  const split = body.indexOf("\n\n");
  const [first = "", ...hashes] = body.slice(0, split).split("\n");
  if (split === -1 || !first.startsWith("old ")) {
    throw new HoldfastError("invalid", "The body must be `old SIZE`, the proof, an empty line and the checkpoint.");
  }
  if (hashes.length > MAX_PROOF_HASHES) {
    throw new HoldfastError("invalid", `A proof has at most ${MAX_PROOF_HASHES} hashes.`);
  }
  const proof = hashes.map(fromBase64);
  if (proof.some((hash) => hash.length !== HASH_BYTES)) {
    throw new HoldfastError("invalid", "Each hash of a proof must be 32 bytes.");
  }
  return { oldSize: parseTreeSize(first.slice("old ".length)), proof, note: body.slice(split + 2) };
}

/** A request's or a response's body. It stops reading at the limit. */
export async function readBody(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new HoldfastError("too_large", `The body is over ${MAX_BODY_BYTES / 1024} KiB.`);
    parts.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(parts));
  } catch {
    throw new HoldfastError("invalid", "The body is not UTF-8.");
  }
}
