import { HoldfastError } from "../records/errors.ts";
import { isJsonObject } from "../records/json.ts";
import { parseCoseKey, type CoseKey } from "./cose-key.ts";
import { concatBytes, equalBytes, fromBase64Url, toBase64Url } from "./encoding.ts";
import { HASH_BYTES, sha256 } from "./hash.ts";
import type { SignedMessage } from "./signature.ts";
import { parseStrictJson } from "./strict-json.ts";

/** The parts of a WebAuthn assertion, each in base64url. */
export interface Assertion {
  authenticatorData: string;
  clientDataJSON: string;
  signature: string;
}

const KEY_PREFIX = "passkey:";
const MAX_KEY_LENGTH = 2048;
const MAX_ASSERTION_LENGTH = 8192;
/** The relying party's hash, one byte of flags and a counter of four. */
const MIN_AUTHENTICATOR_BYTES = HASH_BYTES + 5;
const USER_PRESENT_AND_VERIFIED = 0b101;

/** The policy's form of a credential's COSE public key. */
export function encodePasskey(cosePublicKey: Uint8Array): string {
  return KEY_PREFIX + toBase64Url(cosePublicKey);
}

export function parsePasskey(publicKey: string): CoseKey {
  if (!publicKey.startsWith(KEY_PREFIX) || publicKey.length > MAX_KEY_LENGTH) {
    throw new HoldfastError("invalid", "The public key is not a passkey: key.");
  }
  return parseCoseKey(fromBase64Url(publicKey.slice(KEY_PREFIX.length)));
}

/** One string, so that an assertion can stand wherever a signature does. */
export function encodeAssertion({ authenticatorData, clientDataJSON, signature }: Assertion): string {
  return `${authenticatorData}.${clientDataJSON}.${signature}`;
}

/** The WebAuthn challenge with which a passkey signs a message, in base64url. */
export function passkeyChallenge(message: string | Uint8Array): string {
  return toBase64Url(sha256(message));
}

/**
 * Checks an assertion offline, and never throws. It does not show which site asked: an authenticator uses a key only
 * for the relying party that it was made for. Nor does it read the counter, as a message is bound to its one use.
 */
export function verifyPasskey({ publicKey, message, signature: assertion }: SignedMessage): boolean {
  try {
    if (assertion.length > MAX_ASSERTION_LENGTH) return false;
    const [authenticatorData, clientData, signature, extra] = assertion.split(".").map(fromBase64Url);
    if (!authenticatorData || !clientData || !signature || extra) return false;
    const client = parseStrictJson(new TextDecoder("utf-8", { fatal: true }).decode(clientData));
    return (
      isJsonObject(client) &&
      client.type === "webauthn.get" &&
      client.challenge === passkeyChallenge(message) &&
      (client.crossOrigin === undefined || client.crossOrigin === false) &&
      client.topOrigin === undefined &&
      authenticatorData.length >= MIN_AUTHENTICATOR_BYTES &&
      (authenticatorData[HASH_BYTES]! & USER_PRESENT_AND_VERIFIED) === USER_PRESENT_AND_VERIFIED &&
      typeof client.origin === "string" &&
      relyingPartiesOf(client.origin).some((id) => equalBytes(sha256(id), authenticatorData.subarray(0, HASH_BYTES))) &&
      parsePasskey(publicKey).verify(concatBytes(authenticatorData, sha256(clientData)), signature)
    );
  } catch {
    return false;
  }
}

/** The ids that a secure origin may claim: its host, and each parent domain short of the top level. */
function relyingPartiesOf(origin: string): string[] {
  const { protocol, hostname } = new URL(origin);
  const labels = hostname.split(".");
  if (protocol !== "https:" && !(protocol === "http:" && labels.at(-1) === "localhost")) return [];
  return [hostname, ...labels.slice(2).map((_, at) => labels.slice(at + 1).join("."))];
}
