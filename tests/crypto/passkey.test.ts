import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { verifyAuthenticationResponse } from "@simplewebauthn/server";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import { describe, expect, it } from "vitest";
import { fingerprint, isPublicKey, keyIdentity, verifyByKey } from "../../lib/core/crypto/keys.ts";
import { encodeAssertion, encodePasskey } from "../../lib/core/crypto/passkey.ts";
import { asInBrowser, flipped, newSigner } from "./support.ts";

const inBrowser = await asInBrowser(() => import("../../lib/core/crypto/keys.ts"));
const sha256 = (data) => createHash("sha256").update(data).digest();
const message = "holdfast/vote/v1\nab\napprove";
const challenge = sha256(message).toString("base64url");
const origin = "https://gate.example.com";
const keyOf = (entries) => encodePasskey(isoCBOR.encode(new Map(entries)));

function authenticator(type, options = {}) {
  const pair = generateKeyPairSync(type, options);
  const jwk = pair.publicKey.export({ format: "jwk" });
  const part = (name) => new Uint8Array(Buffer.from(jwk[name] ?? "", "base64url"));
  const entries = {
    ec: [
      [1, 2],
      [3, -7],
      [-1, 1],
      [-2, part("x")],
      [-3, part("y")],
    ],
    ed25519: [
      [1, 1],
      [3, -8],
      [-1, 6],
      [-2, part("x")],
    ],
    rsa: [
      [1, 3],
      [3, -257],
      [-1, part("n")],
      [-2, part("e")],
    ],
  }[type];
  function assert({ rpId = "gate.example.com", flags = 5, tamper = (bytes) => bytes, ...client } = {}) {
    const data = Buffer.concat([sha256(rpId), Buffer.of(flags, 0, 0, 0, 0)]);
    const clientData = Buffer.from(
      JSON.stringify({ type: "webauthn.get", challenge, origin, crossOrigin: false, ...client }),
    );
    const signature = sign(
      type === "ed25519" ? null : "sha256",
      Buffer.concat([data, sha256(clientData)]),
      pair.privateKey,
    );
    return {
      authenticatorData: data.toString("base64url"),
      clientDataJSON: clientData.toString("base64url"),
      signature: Buffer.from(tamper(signature)).toString("base64url"),
    };
  }
  return { jwk, part, entries, assert, publicKey: keyOf(entries) };
}

const es256 = authenticator("ec", { namedCurve: "P-256" });
const edDsa = authenticator("ed25519");
const rs256 = authenticator("rsa", { modulusLength: 2048 });

describe.each([
  ["ES256", es256],
  ["EdDSA", edDsa],
  ["RS256", rs256],
])("a passkey of %s", (_, { publicKey, entries, assert }) => {
  function accepts(response) {
    const signed = { publicKey, message, signature: encodeAssertion(response) };
    expect(inBrowser.verifyByKey(signed)).toBe(verifyByKey(signed));
    return verifyByKey(signed);
  }
  const libraryAccepts = (response) =>
    verifyAuthenticationResponse({
      response: { id: "AA", rawId: "AA", type: "public-key", clientExtensionResults: {}, response },
      expectedChallenge: challenge,
      expectedOrigin: origin,
      expectedRPID: ["gate.example.com", "example.com"],
      credential: { id: "AA", counter: 0, publicKey: isoCBOR.encode(new Map(entries)) },
    }).then(
      ({ verified }) => verified,
      () => false,
    );

  it.each([
    ["a sound assertion", {}, true],
    ["a parent domain as the relying party", { rpId: "example.com" }, true],
    ["a synced passkey with further client data", { flags: 0x1d, other: "x" }, true],
    ["another challenge", { challenge: sha256("other").toString("base64url") }, false],
    ["a registration", { type: "webauthn.create" }, false],
    ["no presence", { flags: 4 }, false],
    ["no verification", { flags: 1 }, false],
    ["another relying party", { rpId: "ample.com" }, false],
    ["a top-level domain", { rpId: "com" }, false],
    ["another origin", { origin: "https://example.org" }, false],
    ["an insecure origin", { origin: "http://gate.example.com" }, false],
    ["a frame in another site", { crossOrigin: true, topOrigin: "https://example.org" }, false],
    ["a flipped bit", { tamper: (bytes) => flipped(bytes, 20) }, false],
    ["a cut signature", { tamper: (bytes) => bytes.subarray(0, 30) }, false],
  ])("judges %s as @simplewebauthn/server does", async (_, change, expected) => {
    const response = assert(change);
    expect([accepts(response), await libraryAccepts(response)]).toEqual([expected, expected]);
  });

  it("accepts localhost, whichever half S falls in, and refuses any cross-origin frame", () => {
    for (let round = 0; round < 12; round++)
      expect(accepts(assert({ origin: "http://localhost:3000", rpId: "localhost" }))).toBe(true);
    expect(accepts(assert({ crossOrigin: true }))).toBe(false);
  });

  it("refuses a malformed assertion without throwing", () => {
    const whole = encodeAssertion(assert());
    for (const signature of [
      "",
      "..",
      `${whole}.`,
      `${whole}=`,
      whole.slice(4),
      newSigner().sign(message),
      undefined,
    ]) {
      expect(verifyByKey({ publicKey, message, signature })).toBe(false);
    }
  });

  it("has one identity however it is encoded, and is no key once cut or extended", () => {
    const respelled = keyOf([[2, Uint8Array.of(9)], ...entries.toReversed()]);
    expect([isPublicKey(respelled), keyIdentity(respelled), fingerprint(respelled)]).toEqual([
      true,
      keyIdentity(publicKey),
      fingerprint(publicKey),
    ]);
    const bytes = isoCBOR.encode(new Map(entries));
    for (let length = 0; length < bytes.length; length++)
      expect(isPublicKey(encodePasskey(bytes.subarray(0, length)))).toBe(false);
    expect(isPublicKey(encodePasskey(Uint8Array.of(...bytes, 0)))).toBe(false);
    expect(isPublicKey(encodePasskey(Uint8Array.of(bytes[0] + 1, ...bytes.subarray(1), 1, bytes[2])))).toBe(false);
  });
});

describe("keys of either kind", () => {
  it("are told apart by their material", () => {
    expect(keyIdentity(edDsa.publicKey)).toBe(keyIdentity(`ed25519:${edDsa.jwk.x}`));
    expect(keyIdentity(keyOf([...rs256.entries, [-1, Uint8Array.of(0, ...rs256.part("n"))]]))).toBe(
      keyIdentity(rs256.publicKey),
    );
    const keys = [es256, edDsa, rs256, authenticator("ec", { namedCurve: "P-256" }), newSigner()];
    expect(new Set(keys.map(({ publicKey }) => fingerprint(publicKey))).size).toBe(5);
  });

  it("verify a plain signature for a plain key, and no assertion", () => {
    const signer = newSigner();
    expect(verifyByKey({ publicKey: signer.publicKey, message, signature: signer.sign(message) })).toBe(true);
    expect(
      verifyByKey({ publicKey: `ed25519:${edDsa.jwk.x}`, message, signature: encodeAssertion(edDsa.assert()) }),
    ).toBe(false);
  });

  it.each([
    ["a point off the curve", [...es256.entries, [-3, flipped(es256.part("y"))]]],
    ["another algorithm", [...es256.entries, [3, -35]]],
    ["a point of small order", [...edDsa.entries, [-2, new Uint8Array(32)]]],
    ["an exponent of 1", [...rs256.entries, [-2, Uint8Array.of(1)]]],
    ["a short modulus", [...rs256.entries, [-1, rs256.part("n").slice(128)]]],
  ])("do not include %s", (_, entries) => expect(isPublicKey(keyOf(entries))).toBe(false));
});
