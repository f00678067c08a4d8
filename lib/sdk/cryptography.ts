import type { Signer } from "../core/crypto/signature.ts";

/** What a client needs to sign. The SDK has it from core/crypto; the hook, which loads no package, from Node. */
export interface Cryptography {
  sha256Hex(text: string): string;
  randomHex(byteCount: number): string;
  signerFromPem(pem: string): Signer;
  generatePrivateKeyPem(): string;
}
