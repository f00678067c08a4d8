import { HoldfastError } from "../../lib/core/records/errors.ts";
import { decodeText } from "../../lib/core/records/text.ts";
import { readEarlier } from "../../lib/core/verify/verifier.ts";

const MOST_KEY_BYTES = 64 * 1024;
/** The first line of a partial bundle names each of its chains. */
const MOST_HEADER_BYTES = 64 * 1024 * 1024;

async function startOf(file: Blob, bytes: number): Promise<string> {
  return decodeText(new Uint8Array(await file.slice(0, bytes).arrayBuffer()), { file: "that file", isSigned: true });
}

export async function keysInFile(file: Blob): Promise<string> {
  if (file.size > MOST_KEY_BYTES) throw new HoldfastError("too_large", "That file is too large to be a key.");
  const text = (await startOf(file, MOST_KEY_BYTES)).trim();
  if (text.includes("PRIVATE KEY")) throw new HoldfastError("invalid", "That is a private key. Choose the public one.");
  return text;
}

/** From a saved checkpoint, or from an earlier bundle. */
export async function checkpointInFile(file: Blob): Promise<string> {
  return readEarlier(await startOf(file, MOST_HEADER_BYTES)).note;
}
