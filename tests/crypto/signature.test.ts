import { createHash, createPrivateKey, generateKeyPairSync } from "node:crypto";
import { ed25519, ED25519_TORSION_SUBGROUP } from "@noble/curves/ed25519.js";
import { p256 } from "@noble/curves/nist.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";
import { describe, expect, it } from "vitest";
import * as curves from "../../lib/core/crypto/curves.ts";
import * as onNode from "../../lib/core/crypto/signature.ts";
import { asInBrowser, flipped, refused } from "./support.ts";

const inBrowser = await asInBrowser(() => import("../../lib/core/crypto/signature.ts"));
const { Point } = ed25519;
const ORDER = Point.Fn.ORDER;
const url = (bytes) => Buffer.from(bytes).toString("base64url");
const hex = (text) => Buffer.from(text, "hex");
const pemOf = (der) => `-----BEGIN PRIVATE KEY-----\n${hex(der).toString("base64")}\n-----END PRIVATE KEY-----\n`;

// RFC 8032, section 7.1, test 1.
const SEED = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
const KEY = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
const SIGNATURE = hex(
  "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
);
const pem = pemOf(`302e020100300506032b657004220420${SEED}`);
const good = { publicKey: `ed25519:${url(hex(KEY))}`, message: "", signature: url(SIGNATURE) };

describe.each([
  ["Node", onNode],
  ["a browser", inBrowser],
])("Ed25519 in %s", (_, crypto) => {
  it("reproduces the RFC's signature, however the key file was saved", () => {
    const version2 = pemOf(`3051020101300506032b657004220420${SEED}812100${KEY}`);
    for (const saved of [
      pem,
      `\ufeff${pem.replaceAll("\n", "\r\n")}`,
      pem.replaceAll("\n", " "),
      `My key\n${pem}`,
      version2,
    ]) {
      const signer = crypto.signerFromPem(saved);
      expect([signer.publicKey, signer.sign("")]).toEqual([good.publicKey, good.signature]);
    }
    expect(crypto.verifySignature(good)).toBe(true);
  });

  it("makes keys that OpenSSL reads", () => {
    const made = crypto.generatePrivateKeyPem();
    expect(crypto.signerFromPem(made).publicKey).toBe(`ed25519:${createPrivateKey(made).export({ format: "jwk" }).x}`);
    expect(crypto.generatePrivateKeyPem()).not.toBe(made);
  });

  it("says what is wrong with a key file", () => {
    const { publicKey, privateKey } = generateKeyPairSync("x25519");
    for (const [text, cause] of [
      [privateKey.export({ format: "pem", type: "pkcs8" }), /not an Ed25519/],
      [privateKey.export({ format: "pem", type: "pkcs8", cipher: "aes-128-cbc", passphrase: "word" }), /encrypted/],
      [publicKey.export({ format: "pem", type: "spki" }), /public key/],
      [pem.slice(0, 60), /No whole/],
      [pem.replace("MC4C", "M!4C"), /damaged/],
    ]) {
      expect(() => crypto.signerFromPem(text)).toThrow(refused("invalid", cause));
    }
  });

  const unreduced = numberToBytesLE(bytesToNumberLE(SIGNATURE.subarray(32)) + ORDER, 32);
  it.each(
    Object.entries({
      "another message": { message: "x" },
      "a flipped bit in R": { signature: url(flipped(SIGNATURE)) },
      "a flipped bit in S": { signature: url(flipped(SIGNATURE, 40)) },
      "an unreduced S": { signature: url([...SIGNATURE.subarray(0, 32), ...unreduced]) },
      "a trailing byte": { signature: url([...SIGNATURE, 0]) },
      padding: { signature: `${good.signature}==` },
      "spare bits in the signature": { signature: good.signature.replace(/w$/, "x") },
      "spare bits in the key": { publicKey: good.publicKey.replace(/o$/, "p") },
      "no signature": { signature: undefined },
      "no key": { publicKey: null },
    }),
  )("refuses %s", (_, change) => expect(crypto.verifySignature({ ...good, ...change })).toBe(false));

  it("refuses keys of small order, off the curve or not reduced", () => {
    const unreducedKeys = Array.from({ length: 19 }, (_, y) => numberToBytesLE(Point.Fp.ORDER + BigInt(y), 32));
    const negativeZero = numberToBytesLE(2n ** 255n + 1n, 32);
    const forged = url([...Point.ZERO.toBytes(), ...new Uint8Array(32)]);
    for (const key of [...ED25519_TORSION_SUBGROUP.map(hex), ...unreducedKeys, negativeZero, numberToBytesLE(2n, 32)]) {
      expect(crypto.isEd25519Key(`ed25519:${url(key)}`)).toBe(false);
      expect(crypto.verifySignature({ publicKey: `ed25519:${url(key)}`, message: "m", signature: forged })).toBe(false);
    }
    expect(crypto.isEd25519Key(good.publicKey)).toBe(true);
  });
});

it("builds the same curves as the library", () => {
  expect(curves.ed25519().Point.CURVE()).toEqual(Point.CURVE());
  expect(curves.p256().Point.CURVE()).toEqual(p256.Point.CURVE());
});

it("makes the same keys and signatures on both platforms", () => {
  for (let round = 0; round < 20; round++) {
    const made = inBrowser.generatePrivateKeyPem();
    const [one, other] = [onNode, inBrowser].map((crypto) => crypto.signerFromPem(made));
    expect([other.publicKey, other.sign(`é ${round}`)], made).toEqual([one.publicKey, one.sign(`é ${round}`)]);
  }
});

it("accepts the same signatures on both platforms when the key or R has a part of small order", () => {
  const torsion = ED25519_TORSION_SUBGROUP.map((point) => Point.fromHex(point));
  const verdicts = [];
  for (const nonce of [0n, 77n]) {
    for (const keyPart of torsion) {
      for (const commitmentPart of torsion) {
        const key = Point.BASE.multiply(1234n).add(keyPart).toBytes();
        const commitment = Point.BASE.multiplyUnsafe(nonce).add(commitmentPart).toBytes();
        const challenge = bytesToNumberLE(createHash("sha512").update(commitment).update(key).update("m").digest());
        const signature = url([...commitment, ...numberToBytesLE((nonce + challenge * 1234n) % ORDER, 32)]);
        const signed = { publicKey: `ed25519:${url(key)}`, message: "m", signature };
        verdicts.push(onNode.verifySignature(signed));
        expect(inBrowser.verifySignature(signed), JSON.stringify(signed)).toBe(verdicts.at(-1));
      }
    }
  }
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
});
