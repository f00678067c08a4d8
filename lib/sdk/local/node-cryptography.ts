import type { KeyObject } from "node:crypto";
import type { Signer } from "../../core/crypto/signature.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Cryptography } from "../cryptography.ts";

/** Loaded on first use, which a hook with no key never makes. */
function node(): typeof import("node:crypto") {
  return process.getBuiltinModule("node:crypto");
}

/** As in core/crypto, white space and text around the block do not matter. */
function privateKeyOf(pem: string): KeyObject {
  const body = /-----BEGIN PRIVATE KEY-----([^-]*)-----END PRIVATE KEY-----/.exec(pem)?.[1] ?? "";
  const seed = /^30(?:81)?..02010[01]300506032b657004220420(.{64})/.exec(Buffer.from(body, "base64").toString("hex"));
  if (!seed) throw new HoldfastError("invalid", "The agent's key must be an Ed25519 private key in PEM, unencrypted.");
  const d = Buffer.from(seed[1]!, "hex").toString("base64url");
  // This form skips OpenSSL's decoders, which are slow to start. Node works out the public half itself.
  return node().createPrivateKey({ key: { kty: "OKP", crv: "Ed25519", d, x: "" }, format: "jwk" });
}

export const nodeCryptography: Cryptography = {
  sha256Hex: (text) => node().hash("sha256", text),
  randomHex: (byteCount) => node().randomBytes(byteCount).toString("hex"),
  generatePrivateKeyPem: () =>
    node().generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  signerFromPem(pem: string): Signer {
    const key = privateKeyOf(pem);
    return {
      publicKey: `ed25519:${key.export({ format: "jwk" }).x}`,
      sign: (message) => node().sign(null, Buffer.from(message), key).toString("base64url"),
    };
  },
};
