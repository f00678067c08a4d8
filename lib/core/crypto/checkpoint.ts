import { HoldfastError } from "../records/errors.ts";
import { fromBase64, toBase64 } from "./encoding.ts";
import { isTreeSize } from "./merkle.ts";
import { openNote, parseNote, signNote } from "./note.ts";
import type { Signer } from "./signature.ts";

/** C2SP tlog-checkpoint: a log's name, and the size and root of its tree. */
export interface Checkpoint {
  origin: string;
  size: number;
  root: Uint8Array;
}

/** The signers sign under the origin's name. */
export function signCheckpoint({ origin, size, root }: Checkpoint, signers: Signer[]): string {
  const text = `${origin}\n${size}\n${toBase64(root)}\n`;
  readText(text);
  return signNote(text, origin, signers);
}

/** What a note claims. It verifies nothing. */
export function parseCheckpoint(note: string): Checkpoint {
  return readText(parseNote(note).text);
}

/** A key vouches only for the origin of its own name, so one trusted log cannot speak for another. */
export function openCheckpoint(note: string, verifierKeys: string[]): Checkpoint {
  const { text, signedBy } = openNote(note, verifierKeys);
  const checkpoint = readText(text);
  if (signedBy.some(({ name }) => name === checkpoint.origin)) return checkpoint;
  throw new HoldfastError("bad_signature", "The checkpoint is signed by the key of another ledger.");
}

/** A checkpoint as it was signed, from a file that gained a BOM or CRLF, or lost or gained final newlines. */
export function restoreNote(saved: string): string {
  return `${saved.trim().replace(/\r\n?/g, "\n")}\n`;
}

/** A size in decimal, without leading zeros. */
export function parseTreeSize(text: string): number {
  if (/^(?:0|[1-9][0-9]{0,15})$/.test(text) && isTreeSize(Number(text))) return Number(text);
  throw new HoldfastError("invalid", "A tree's size must be a whole number below 2^53, without leading zeros.");
}

function readText(text: string): Checkpoint {
  const lines = text.slice(0, -1).split("\n");
  const [origin, size, root] = lines;
  if (!origin || !size || !root || lines.includes("")) {
    throw new HoldfastError("invalid", "A checkpoint needs an origin, a size and a root, and no empty line.");
  }
  if (!/^[A-Za-z0-9+/]{43}=$/.test(root)) {
    throw new HoldfastError("invalid", "The checkpoint's root is not 32 bytes in base64.");
  }
  return { origin, size: parseTreeSize(size), root: fromBase64(root) };
}
