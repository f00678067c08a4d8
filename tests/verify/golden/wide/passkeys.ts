import { createECDH, createHash, createPrivateKey, generateKeyPairSync, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import { encodeAssertion, encodePasskey } from "../../../../lib/crypto/passkey.ts";

const sha256 = (data) => createHash("sha256").update(data).digest();

function authenticator(privateKey, cose) {
  return {
    publicKey: encodePasskey(isoCBOR.encode(new Map(cose))),
    sign(message) {
      const data = Buffer.concat([sha256("gate.example.com"), Buffer.of(5, 0, 0, 0, 0)]);
      const challenge = sha256(message).toString("base64url");
      const client = JSON.stringify({ type: "webauthn.get", challenge, origin: "https://gate.example.com" });
      return encodeAssertion({
        authenticatorData: data.toString("base64url"),
        clientDataJSON: Buffer.from(client).toString("base64url"),
        signature: sign("sha256", Buffer.concat([data, sha256(client)]), privateKey).toString("base64url"),
      });
    },
  };
}

const bytesOf = (text) => new Uint8Array(Buffer.from(text, "base64url"));

/** Its key comes from its name, like those of keys.ts. */
export function es256PasskeyOf(name) {
  const [secret, curve] = [sha256(`golden ${name}`), createECDH("prime256v1")];
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [d, x, y] = [secret, point.subarray(1, 33), point.subarray(33)].map((part) => part.toString("base64url"));
  const privateKey = createPrivateKey({ format: "jwk", key: { kty: "EC", crv: "P-256", d, x, y } });
  return authenticator(privateKey, [
    [1, 2],
    [3, -7],
    [-1, 1],
    [-2, bytesOf(x)],
    [-3, bytesOf(y)],
  ]);
}

/** Its private key is not kept. */
export function newRs256Passkey() {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const { n, e } = publicKey.export({ format: "jwk" });
  return authenticator(privateKey, [
    [1, 3],
    [3, -257],
    [-1, bytesOf(n)],
    [-2, bytesOf(e)],
  ]);
}
