import { HoldfastError } from "../records/errors.ts";
import { concatBytes, fromBase64, fromBase64Url, fromHex, toBase64, toBase64Url, toHex } from "./encoding.ts";
import { verifySignature, type Signer } from "./signature.ts";
import { isKeyName, KEY_ID_BYTES, keyIdOf, parseKeyFor, type VerifierKey } from "./verifier-key.ts";

export { parseVerifierKey, verifierKey } from "./verifier-key.ts";

// C2SP signed-note: a text, an empty line, and a line for each signature.

export interface NoteSignature {
  name: string;
  id: string;
  /** What follows the key's id. */
  bytes: Uint8Array;
}

export interface Note {
  /** With its final newline. */
  text: string;
  signatures: NoteSignature[];
}

const MAX_NOTE_LENGTH = 1_000_000;
const MAX_SIGNATURES = 100;
const CONTROL_CHARACTER = /[\u0000-\u0009\u000b-\u001f]/;

/** Several signers share the name while a key is being succeeded. */
export function signNote(text: string, name: string, signers: Signer[]): string {
  requireNoteText(text);
  if (signers.length === 0) throw new HoldfastError("invalid", "A note needs at least one signer.");
  const lines = signers.map((signer) => {
    const id = keyIdOf({ name, publicKey: signer.publicKey, use: "note" });
    return signatureLine({ name, id, bytes: fromBase64Url(signer.sign(text)) });
  });
  return `${text}\n${lines.join("")}`;
}

/** With its final newline. */
export function signatureLine({ name, id, bytes }: NoteSignature): string {
  return `— ${name} ${toBase64(concatBytes(fromHex(id), bytes))}\n`;
}

/** Splits a note. It verifies nothing. */
export function parseNote(note: string): Note {
  requireNoteText(note);
  const split = note.lastIndexOf("\n\n");
  if (split === -1 || split === note.length - 2) throw new HoldfastError("invalid", "The note has no signatures.");
  const lines = note.slice(split + 2, -1).split("\n");
  if (lines.length > MAX_SIGNATURES) {
    throw new HoldfastError("invalid", `The note has more than ${MAX_SIGNATURES} signatures.`);
  }
  return { text: note.slice(0, split + 1), signatures: lines.map(parseSignatureLine) };
}

/** The text, and the trusted keys that signed it. Unknown signers are ignored; one bad signature by a trusted key is fatal. */
export function openNote(note: string, verifierKeys: string[]): { text: string; signedBy: VerifierKey[] } {
  const { text, signatures } = parseNote(note);
  const keys = [...new Set(verifierKeys)].map((key) => parseKeyFor("note", key));
  const signedBy = keys.filter((key) => signatures.some((signature) => claimsKey(signature, key)));
  if (signedBy.length === 0) throw new HoldfastError("bad_signature", "No trusted key has signed the note.");
  for (const key of signedBy) {
    for (const { bytes } of signatures.filter((signature) => claimsKey(signature, key))) {
      if (verifySignature({ publicKey: key.publicKey, message: text, signature: toBase64Url(bytes) })) continue;
      throw new HoldfastError("bad_signature", `The signature of ${key.name} does not fit the note.`);
    }
  }
  return { text, signedBy };
}

export function claimsKey(signature: NoteSignature, key: VerifierKey): boolean {
  return signature.name === key.name && signature.id === key.id;
}

function parseSignatureLine(line: string): NoteSignature {
  const [, name, encoded] = /^— ([^ ]+) ([^ ]+)$/.exec(line) ?? [];
  const bytes = fromBase64(encoded ?? "");
  if (!name || !isKeyName(name) || bytes.length <= KEY_ID_BYTES) {
    throw new HoldfastError("invalid", "The note has a malformed signature line.");
  }
  return { name, id: toHex(bytes.subarray(0, KEY_ID_BYTES)), bytes: bytes.subarray(KEY_ID_BYTES) };
}

function requireNoteText(text: string): void {
  if (text.length > MAX_NOTE_LENGTH) throw new HoldfastError("invalid", "The note is over 1,000,000 characters long.");
  if (!text.endsWith("\n")) throw new HoldfastError("invalid", "The note does not end with a newline.");
  if (CONTROL_CHARACTER.test(text) || !text.isWellFormed()) {
    throw new HoldfastError("invalid", "The note holds a control character or a lone surrogate.");
  }
}
