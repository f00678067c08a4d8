import { hmac } from "@noble/hashes/hmac.js";
import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";
import { HoldfastError } from "../records/errors.ts";
import { bytesOf, fromBinaryString, readHex, toHex } from "./encoding.ts";
import { nodeCrypto } from "./platform.ts";

export const HASH_BYTES = 32;
export const ZERO_HASH = "00".repeat(HASH_BYTES);

/** A string is hashed as UTF-8. */
export function sha256(data: string | Uint8Array): Uint8Array {
  // Node hands back a short string much sooner than it allocates a Buffer.
  return nodeCrypto ? fromBinaryString(nodeCrypto.hash("sha256", data, "binary")) : portableSha256(bytesOf(data));
}

export function sha256Hex(data: string | Uint8Array): string {
  return nodeCrypto ? nodeCrypto.hash("sha256", data, "hex") : toHex(sha256(data));
}

export function hmacSha256(key: Uint8Array, data: string | Uint8Array): Uint8Array {
  if (!nodeCrypto) return hmac(portableSha256, key, bytesOf(data));
  return fromBinaryString(nodeCrypto.createHmac("sha256", key).update(data).digest("binary"));
}

const link = new Uint8Array(2 * HASH_BYTES);

/** The head of a chain after one more item: H(previous ‖ item), over the raw bytes. */
export function chainHash(previousHex: string, itemHashHex: string): string {
  if (previousHex.length !== ZERO_HASH.length || itemHashHex.length !== ZERO_HASH.length) {
    throw new HoldfastError("invalid", "A hash must be 64 hex digits.");
  }
  readHex(previousHex, link, 0);
  readHex(itemHashHex, link, HASH_BYTES);
  return sha256Hex(link);
}

const POOL_BYTES = 4096;
const pool = new Uint8Array(POOL_BYTES);
let poolUsed = POOL_BYTES;

/** From the system's secure generator, drawn in bulk because every step needs a salt. */
export function randomHex(byteCount: number): string {
  if (!Number.isSafeInteger(byteCount) || byteCount < 0) {
    throw new HoldfastError("invalid", "The number of random bytes must be a whole number.");
  }
  let text = "";
  for (let left = byteCount; left > 0;) {
    if (poolUsed === POOL_BYTES) {
      // Node takes a while to load its Web Crypto.
      if (nodeCrypto) nodeCrypto.randomFillSync(pool);
      else globalThis.crypto.getRandomValues(pool);
      poolUsed = 0;
    }
    const drawn = pool.subarray(poolUsed, poolUsed + left);
    text += toHex(drawn);
    drawn.fill(0);
    poolUsed += drawn.length;
    left -= drawn.length;
  }
  return text;
}
