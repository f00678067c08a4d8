import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHash, createPrivateKey, sign } from "node:crypto";
import { PKCS8_PREFIX } from "../../../lib/core/crypto/ed25519.ts";
import { encodeAssertion, encodePasskey } from "../../../lib/core/crypto/passkey.ts";
import { signerFromPem } from "../../../lib/core/crypto/signature.ts";

// The golden ledger's keys come from their names, so that tests can sign as its gate, its agents or its authorities.

const sha256 = (data) => createHash("sha256").update(data).digest();

export function pemOf(name) {
  const der = Buffer.concat([Buffer.from(PKCS8_PREFIX, "hex"), sha256(`golden ${name}`)]);
  return createPrivateKey({ key: der, format: "der", type: "pkcs8" }).export({ format: "pem", type: "pkcs8" });
}

export const signerOf = (name) => signerFromPem(pemOf(name));

/** An EdDSA authenticator, with the same two members as a signer. */
export function passkeyOf(name) {
  const point = Buffer.from(signerOf(name).publicKey.slice("ed25519:".length), "base64url");
  return {
    publicKey: encodePasskey(Buffer.concat([Buffer.from("a4010103272006215820", "hex"), point])),
    sign(message) {
      const data = Buffer.concat([sha256("gate.example.com"), Buffer.of(5, 0, 0, 0, 0)]);
      const challenge = sha256(message).toString("base64url");
      const client = JSON.stringify({ type: "webauthn.get", challenge, origin: "https://gate.example.com" });
      return encodeAssertion({
        authenticatorData: data.toString("base64url"),
        clientDataJSON: Buffer.from(client).toString("base64url"),
        signature: sign(null, Buffer.concat([data, sha256(client)]), pemOf(name)).toString("base64url"),
      });
    },
  };
}

export function writeGateKeys(dataDir) {
  writeFileSync(join(dataDir, "gate.key"), pemOf("gate"));
  writeFileSync(join(dataDir, "gate-next.key"), pemOf("next gate"));
}
