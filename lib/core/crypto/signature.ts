import { HoldfastError } from "../records/errors.ts";
import { keyPairOf, PKCS8_PREFIX, verifierOf, type Verify } from "./ed25519.ts";
import { bytesOf, fromBase64, fromBase64Url, fromHex, toBase64, toBase64Url, toHex } from "./encoding.ts";
import { randomHex } from "./hash.ts";

export interface Signer {
  /** `ed25519:` and the base64url of its 32 bytes. */
  publicKey: string;
  /** The signature, in base64url. */
  sign(message: string | Uint8Array): string;
}

export interface SignedMessage {
  publicKey: string;
  message: string | Uint8Array;
  signature: string;
}

const KEY_PREFIX = "ed25519:";
const KEY_PATTERN = /^ed25519:[A-Za-z0-9_-]{43}$/;
const PRIVATE_KEY_BLOCK = /-----BEGIN PRIVATE KEY-----([^-]*)-----END PRIVATE KEY-----/;
/** Either version of PKCS#8. The second adds the public key after the seed. */
const PKCS8_SEED = /^30(?:81)?..02010[01]300506032b657004220420(.{64})/;
const MAX_CACHED_KEYS = 4096;
const verifiers = new Map<string, Verify>();

export function generatePrivateKeyPem(): string {
  return `-----BEGIN PRIVATE KEY-----\n${toBase64(fromHex(PKCS8_PREFIX + randomHex(32)))}\n-----END PRIVATE KEY-----\n`;
}

/** Reads an unencrypted PKCS#8 key. White space and text around the block do not matter. */
export function signerFromPem(pem: string): Signer {
  const pair = keyPairOf(seedOf(pem));
  return { publicKey: encodeEd25519Key(pair.publicKey), sign: (message) => toBase64Url(pair.sign(bytesOf(message))) };
}

export function seedOf(pem: string): Uint8Array {
  const body = PRIVATE_KEY_BLOCK.exec(pem)?.[1];
  if (body === undefined) throw new HoldfastError("invalid", whyNoPrivateKey(pem));
  let der: string;
  try {
    der = toHex(fromBase64(body.replace(/\s/g, "")));
  } catch {
    throw new HoldfastError("invalid", "The private key is damaged: its body is not base64.");
  }
  const seed = PKCS8_SEED.exec(der)?.[1];
  if (seed === undefined) throw new HoldfastError("invalid", "The private key is not an Ed25519 key.");
  return fromHex(seed);
}

function whyNoPrivateKey(pem: string): string {
  if (pem.includes("BEGIN ENCRYPTED PRIVATE KEY")) return "The private key is encrypted; decrypt it first.";
  if (pem.includes("BEGIN OPENSSH PRIVATE KEY")) return "The private key is in OpenSSH's format, not PKCS#8.";
  if (pem.includes("BEGIN PUBLIC KEY")) return "This is a public key; the private key is needed.";
  return "No whole PKCS#8 private key (BEGIN PRIVATE KEY) was found.";
}

/** Never throws: a malformed key or signature is one that does not verify. */
export function verifySignature({ publicKey, message, signature }: SignedMessage): boolean {
  try {
    return cachedVerifier(publicKey)(bytesOf(message), fromBase64Url(signature));
  } catch {
    return false;
  }
}

/** Is it a key that can be trusted with anything: well spelled, on the curve and not of small order? */
export function isEd25519Key(text: string): boolean {
  try {
    cachedVerifier(text);
    return true;
  } catch {
    return false;
  }
}

export function encodeEd25519Key(bytes: Uint8Array): string {
  return KEY_PREFIX + toBase64Url(bytes);
}

export function decodeEd25519Key(publicKey: string): Uint8Array {
  if (!KEY_PATTERN.test(publicKey)) throw new HoldfastError("invalid", "The public key is not an ed25519: key.");
  return fromBase64Url(publicKey.slice(KEY_PREFIX.length));
}

function cachedVerifier(publicKey: string): Verify {
  let verify = verifiers.get(publicKey);
  if (verify) return verify;
  verify = verifierOf(decodeEd25519Key(publicKey));
  if (verifiers.size >= MAX_CACHED_KEYS) verifiers.delete(verifiers.keys().next().value!);
  verifiers.set(publicKey, verify);
  return verify;
}
