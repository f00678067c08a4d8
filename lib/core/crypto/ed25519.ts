import type { EdwardsPoint } from "@noble/curves/abstract/edwards.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { ed25519 } from "./curves.ts";
import { concatBytes, equalBytes, fromHex, toBase64Url } from "./encoding.ts";
import { fromLittleEndian } from "./integers.ts";
import { nodeCrypto } from "./platform.ts";

export const SIGNATURE_BYTES = 64;
/** PKCS#8 (RFC 8410) up to the 32 bytes of the seed. */
export const PKCS8_PREFIX = "302e020100300506032b657004220420";

export type Verify = (message: Uint8Array, signature: Uint8Array) => boolean;

export interface KeyPair {
  publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

export function keyPairOf(seed: Uint8Array): KeyPair {
  const node = nodeCrypto;
  if (!node) return { publicKey: ed25519().getPublicKey(seed), sign: (message) => ed25519().sign(message, seed) };
  const key = node.createPrivateKey({
    key: concatBytes(fromHex(PKCS8_PREFIX), seed) as Buffer,
    format: "der",
    type: "pkcs8",
  });
  const publicKey = node.createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32);
  return { publicKey, sign: (message) => node.sign(null, message, key) };
}

/** Throws unless the key is the canonical encoding of a point that is not of small order, for which anyone could sign. */
export function verifierOf(publicKey: Uint8Array): Verify {
  const point = ed25519().Point.fromBytes(publicKey, false);
  if (point.isSmallOrder()) throw new RangeError("The key has small order.");
  const node = nodeCrypto;
  if (!node) return (message, signature) => verifyPortably({ point, publicKey, message, signature });
  const key = node.createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: toBase64Url(publicKey) }, format: "jwk" });
  return (message, signature) => signature.length === SIGNATURE_BYTES && node.verify(null, message, key, signature);
}

/**
 * OpenSSL's equation: R is the encoding of [S]B - [k]A. The library's own `verify` multiplies by the cofactor and so
 * takes more, which would let a signer make a vote that counts in a browser and not on the server.
 */
function verifyPortably(signed: {
  point: EdwardsPoint;
  publicKey: Uint8Array;
  message: Uint8Array;
  signature: Uint8Array;
}): boolean {
  const { point, publicKey, message, signature } = signed;
  if (signature.length !== SIGNATURE_BYTES) return false;
  const { Point } = ed25519();
  const commitment = signature.subarray(0, 32);
  const response = fromLittleEndian(signature.subarray(32));
  if (response >= Point.Fn.ORDER) return false;
  const challenge = fromLittleEndian(sha512(concatBytes(commitment, publicKey, message))) % Point.Fn.ORDER;
  const expected = Point.BASE.multiplyUnsafe(response).subtract(point.multiplyUnsafe(challenge));
  return equalBytes(expected.toBytes(), commitment);
}
