// AES-256-GCM. A ciphertext is a random nonce, the encrypted bytes and the tag. `context` says where it belongs.
import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from "node:crypto";

const ALGORITHM = "aes-256-gcm";
const NONCE = 12;
const TAG = 16;
/** How much longer a ciphertext is than what it holds. */
export const OVERHEAD = NONCE + TAG;

let nonces = Buffer.alloc(0);
let used = 0;

/** Drawn many at a time, since each draw costs as much as encrypting a step. */
function nextNonce(): Buffer {
  if (used === nonces.length) [nonces, used] = [randomBytes(NONCE * 512), 0];
  return nonces.subarray(used, (used += NONCE));
}

export function randomKey(): KeyObject {
  return createSecretKey(randomBytes(32));
}

export function encrypt(key: KeyObject, context: string, plain: string | Uint8Array): Buffer {
  const nonce = nextNonce();
  const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Undefined if the bytes were altered, or belong to another key or context. */
export function decrypt(key: KeyObject, context: string, bytes: Uint8Array): Buffer | undefined {
  if (bytes.length < OVERHEAD) return undefined;
  const decipher = createDecipheriv(ALGORITHM, key, bytes.subarray(0, NONCE));
  decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-TAG));
  const plain = decipher.update(bytes.subarray(NONCE, -TAG));
  try {
    decipher.final();
    return plain;
  } catch {
    return undefined;
  }
}

export function wrap(wrapping: KeyObject, context: string, key: KeyObject): Buffer {
  return encrypt(wrapping, context, key.export());
}

export function unwrap(wrapping: KeyObject, context: string, wrapped: Uint8Array): KeyObject | undefined {
  const bytes = decrypt(wrapping, context, wrapped);
  return bytes && createSecretKey(bytes);
}
