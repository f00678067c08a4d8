import { toBase64Url } from "../../lib/core/crypto/encoding.ts";
import { decodeEd25519Key, generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";

export const newKey = () => signerFromPem(generatePrivateKeyPem()).publicKey;

/** The same key as an EdDSA passkey: a COSE map of key type, algorithm, curve and x. */
export const asPasskey = (key: string) =>
  `passkey:${toBase64Url(Uint8Array.of(0xa4, 1, 1, 3, 0x27, 0x20, 6, 0x21, 0x58, 32, ...decodeEd25519Key(key)))}`;
