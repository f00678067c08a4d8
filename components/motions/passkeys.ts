import { browserSupportsWebAuthn, startAuthentication, startRegistration } from "@simplewebauthn/browser";
import { fromBase64Url } from "@/lib/core/crypto/encoding.ts";
import { randomHex } from "@/lib/core/crypto/hash.ts";
import { signInMessage } from "@/lib/core/crypto/messages.ts";
import { encodeAssertion, passkeyChallenge, verifyPasskey } from "@/lib/core/crypto/passkey.ts";
import { keyOfCredential } from "./credential-key.ts";

/** ES256, EdDSA and RS256: those that a verifier can check. */
const ALGORITHMS = [-7, -8, -257];

function assertPasskeysWork(): void {
  const { hostname, port } = window.location;
  if (/^[\d.]+$|^\[/.test(hostname)) {
    throw new Error(`Passkeys do not work at an IP address. Open this page by name, such as localhost:${port}.`);
  }
  if (!window.isSecureContext) throw new Error("Passkeys need HTTPS, except on localhost.");
  if (!browserSupportsWebAuthn()) throw new Error("This browser has no passkeys.");
}

/** Browsers give one error for a cancelled prompt and a missing passkey, so that a site cannot tell which. */
function withPlainError(whenRefused: string): (error: Error) => never {
  return (error) => {
    throw error.name === "NotAllowedError" ? new Error(whenRefused) : error;
  };
}

/** Makes a passkey and gives its public key. The policy keeps no credential id, so the passkey must be discoverable. */
export async function createPasskey(person: { id: string; name: string }): Promise<string> {
  assertPasskeysWork();
  const { response, clientExtensionResults } = await startRegistration({
    optionsJSON: {
      rp: { name: "Holdfast", id: window.location.hostname },
      // A handle used twice would replace the earlier passkey, which may be the only one that counts.
      user: {
        id: randomHex(16),
        name: `${person.id} (${new Date().toISOString().slice(0, 16).replace("T", " ")})`,
        displayName: person.name,
      },
      challenge: randomHex(16),
      pubKeyCredParams: ALGORITHMS.map((alg) => ({ alg, type: "public-key" })),
      authenticatorSelection: { residentKey: "required", requireResidentKey: true, userVerification: "required" },
      attestation: "none",
      extensions: { credProps: true },
    },
  }).catch(withPlainError("No passkey was made. The prompt was closed, or the device cannot check who you are."));
  if (clientExtensionResults.credProps?.rk === false) {
    throw new Error("This authenticator made a passkey that is not discoverable, so it could never sign. Use another.");
  }
  if (!response.authenticatorData) throw new Error("This browser is too old to show a passkey's public key.");
  return keyOfCredential(fromBase64Url(response.authenticatorData));
}

async function assertionOver(message: string, whenRefused: string): Promise<string> {
  assertPasskeysWork();
  const { response } = await startAuthentication({
    optionsJSON: {
      rpId: window.location.hostname,
      challenge: passkeyChallenge(message),
      userVerification: "required",
    },
  }).catch(withPlainError(whenRefused));
  return encodeAssertion(response);
}

/** The page puts the purpose in front of the challenge itself, so what it signs here is never a vote. */
export function signToSignIn(challenge: string): Promise<string> {
  return assertionOver(
    signInMessage(challenge),
    "The prompt was closed, or this device has no discoverable passkey for this address. Sign in another way and add one on the People page, or ask for an invite.",
  );
}

/** Signs with one of `keys`, and gives the assertion in the form that a vote's record keeps. */
export async function signWithPasskey(message: string, keys: readonly string[]): Promise<string> {
  const signature = await assertionOver(
    message,
    "Nothing was signed. The prompt was closed, or this device has no passkey for this address.",
  );
  if (keys.some((publicKey) => verifyPasskey({ publicKey, message, signature }))) return signature;
  throw new Error("That passkey is not one that the policy names for you. Try again, and choose another.");
}
