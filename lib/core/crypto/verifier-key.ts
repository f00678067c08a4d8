import { HoldfastError } from "../records/errors.ts";
import { concatBytes, fromBase64, toBase64, toHex, utf8 } from "./encoding.ts";
import { sha256 } from "./hash.ts";
import { decodeEd25519Key, encodeEd25519Key, isEd25519Key } from "./signature.ts";

/** What a key signs: a log's own notes, or a witness's cosignatures. */
export type KeyUse = "note" | "cosignature";

export interface VerifierKey {
  name: string;
  /** `ed25519:…` */
  publicKey: string;
  /** Eight hex digits. It picks the key for a signature line, and proves nothing. */
  id: string;
  use: KeyUse;
}

export const KEY_ID_BYTES = 4;
const TYPE_BYTE: Record<KeyUse, number> = { note: 1, cosignature: 4 };
const KEY_NAME = /^[^\p{White_Space}\p{Cc}\p{Cs}+]+$/u;

export function isKeyName(name: string): boolean {
  return KEY_NAME.test(name);
}

/** The C2SP verifier key: `NAME+ID+BASE64`. */
export function verifierKey(name: string, publicKey: string, use: KeyUse = "note"): string {
  return `${name}+${keyIdOf({ name, publicKey, use })}+${toBase64(typedKey(publicKey, use))}`;
}

/** White space around the key, as a file has it, does not matter. */
export function parseVerifierKey(text: string): VerifierKey {
  const [, name, id, encoded] = /^([^+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/.exec(text.trim()) ?? [];
  if (!name || !id || !encoded) {
    throw new HoldfastError("invalid", "The verifier key is not an Ed25519 key of the form NAME+ID+BASE64.");
  }
  const bytes = fromBase64(encoded);
  const use = (["note", "cosignature"] as const).find((candidate) => TYPE_BYTE[candidate] === bytes[0]);
  const publicKey = encodeEd25519Key(bytes.subarray(1));
  if (!use || !isEd25519Key(publicKey))
    throw new HoldfastError("invalid", "The verifier key holds no sound Ed25519 key.");
  if (keyIdOf({ name, publicKey, use }) !== id) {
    throw new HoldfastError("invalid", "The verifier key is damaged: its id does not fit its name and key.");
  }
  return { name, publicKey, id, use };
}

/** Parses a key that must have the given use. */
export function parseKeyFor(use: KeyUse, text: string): VerifierKey {
  const key = parseVerifierKey(text);
  if (key.use === use) return key;
  const [given, needed] = use === "note" ? ["witness", "ledger"] : ["ledger", "witness"];
  throw new HoldfastError("invalid", `This is a ${given}'s verifier key, where a ${needed}'s is needed.`);
}

export function keyIdOf({ name, publicKey, use }: Omit<VerifierKey, "id">): string {
  if (!isKeyName(name)) throw new HoldfastError("invalid", "A key's name cannot be empty, or hold a space or a plus.");
  return toHex(sha256(concatBytes(utf8(`${name}\n`), typedKey(publicKey, use))).subarray(0, KEY_ID_BYTES));
}

function typedKey(publicKey: string, use: KeyUse): Uint8Array {
  return concatBytes(Uint8Array.of(TYPE_BYTE[use]), decodeEd25519Key(publicKey));
}
