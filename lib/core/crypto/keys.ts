import { sha256Hex } from "./hash.ts";
import { parsePasskey, verifyPasskey } from "./passkey.ts";
import { isEd25519Key, verifySignature, type SignedMessage } from "./signature.ts";

/** Is it a sound key of either kind, `ed25519:` or `passkey:`? */
export function isPublicKey(text: string): boolean {
  return isEd25519Key(text) || passkeyIdentity(text) !== undefined;
}

/** Equal for the same key material, so that no key can be listed twice by encoding it anew. */
export function keyIdentity(key: string): string {
  return passkeyIdentity(key) ?? key;
}

/** A hash of the key's identity, in hex, for people to compare. */
export function fingerprint(key: string): string {
  return sha256Hex(keyIdentity(key));
}

/** Checks a signature or an encoded assertion, as the key's kind demands. Never throws. */
export function verifyByKey(signed: SignedMessage): boolean {
  return isEd25519Key(signed.publicKey) ? verifySignature(signed) : verifyPasskey(signed);
}

function passkeyIdentity(text: string): string | undefined {
  try {
    return parsePasskey(text).identity;
  } catch {
    return undefined;
  }
}
