import { decodePartialCBOR } from "@levischuck/tiny-cbor";
import { isPublicKey } from "../../lib/core/crypto/keys.ts";
import { encodePasskey } from "../../lib/core/crypto/passkey.ts";

// WebAuthn, section 6.1: the relying party's hash, flags, a counter, the authenticator's model, the credential.
const FLAGS_AT = 32;
const ID_LENGTH_AT = 53;
const USER_VERIFIED = 0x04;
const HAS_CREDENTIAL = 0x40;

/** Extensions may follow the key, whose length is not given. It is 0 if the bytes are not CBOR. */
function firstItemLength(bytes: Uint8Array): number {
  try {
    return decodePartialCBOR(new Uint8Array(bytes), 0)[1];
  } catch {
    return 0;
  }
}

/** The `passkey:` key in a new credential's authenticator data. It is read here, so no server can swap it. */
export function keyOfCredential(data: Uint8Array): string {
  const flags = data[FLAGS_AT] ?? 0;
  if (!(flags & USER_VERIFIED)) throw new Error("This authenticator did not check who you are, and a vote needs that.");
  const idLength = (data[ID_LENGTH_AT] ?? 0) * 256 + (data[ID_LENGTH_AT + 1] ?? 0);
  const rest = flags & HAS_CREDENTIAL ? data.subarray(ID_LENGTH_AT + 2 + idLength) : new Uint8Array();
  const key = encodePasskey(rest.subarray(0, firstItemLength(rest)));
  if (isPublicKey(key)) return key;
  throw new Error("This authenticator gave no ES256, EdDSA or RS256 key.");
}
