import { createHash, createHmac } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { eventChainStart, eventsMessage, voteMessage } from "../../lib/core/crypto/messages.ts";
import { asInBrowser, refused } from "./support.ts";

const load = async () => ({
  ...(await import("../../lib/core/crypto/encoding.ts")),
  ...(await import("../../lib/core/crypto/hash.ts")),
});
const platforms = [
  ["Node", await load()],
  ["a browser", await asInBrowser(load)],
];
const reference = (data) => createHash("sha256").update(data).digest("hex");

describe.each(platforms)("encodings and hashes in %s", (_, crypto) => {
  it("encodes as Buffer does, and decodes to plain bytes", () => {
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 100 }), (bytes) => {
        for (const name of ["Hex", "Base64", "Base64Url"]) {
          const text = Buffer.from(bytes).toString(name.toLowerCase());
          expect(crypto[`to${name}`](bytes)).toBe(text);
          expect(crypto[`from${name}`](text)).toStrictEqual(bytes);
        }
      }),
    );
  });

  it.each([
    ["fromHex", ["0", "AB", "0g", "g0", " 0", "0x00", "é0", "0\u0130"]],
    ["fromBase64", ["QQ", "QQ=", "QR==", "QQ==\n", " QQ==", "-_8=", "QQ==QQ==", "====", "Q\u0151=="]],
    ["fromBase64Url", ["QQ==", "QR", "Q", "+/8", "Q Q", "QQ\n", "Q\u0151"]],
  ])("%s takes one spelling of a value", (decode, spellings) => {
    for (const text of spellings) expect(() => crypto[decode](text), text).toThrow(refused("invalid"));
  });

  it("joins and compares bytes", () => {
    const joined = crypto.concatBytes(Uint8Array.of(1), new Uint8Array(), Uint8Array.of(2, 3));
    const others = [
      [1, 2, 3],
      [0, 2, 3],
      [1, 2, 4],
      [1, 2],
      [1, 2, 3, 0],
    ];
    expect(others.map((other) => crypto.equalBytes(joined, Uint8Array.from(other)))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  it("hashes as OpenSSL does", () => {
    // FIPS 180-2, appendix B.1.
    expect(crypto.sha256Hex("abc")).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    fc.assert(
      fc.property(
        fc.uint8Array({ maxLength: 100 }),
        fc.oneof(fc.string({ unit: "binary" }), fc.uint8Array()),
        (key, data) => {
          expect(crypto.toHex(crypto.sha256(data))).toBe(reference(data));
          expect(crypto.sha256Hex(data)).toBe(reference(data));
          expect(crypto.toHex(crypto.hmacSha256(key, data))).toBe(createHmac("sha256", key).update(data).digest("hex"));
        },
      ),
    );
  });

  it("chains over raw bytes, and only whole hashes", () => {
    const item = reference("item");
    expect(crypto.chainHash(crypto.ZERO_HASH, item)).toBe(reference(Buffer.from("00".repeat(32) + item, "hex")));
    for (const bad of [item.slice(2), item.toUpperCase(), `${item}00`]) {
      expect(() => crypto.chainHash(item, bad)).toThrow(refused("invalid"));
      expect(() => crypto.chainHash(bad, item)).toThrow(refused("invalid"));
    }
  });

  it("never repeats random bytes, also across refills of its pool", () => {
    const drawn = Array.from({ length: 1000 }, () => crypto.randomHex(15));
    expect(new Set(drawn).size).toBe(1000);
    expect(drawn.join("") + crypto.randomHex(70_000)).toMatch(/^(?!.*0{16})[0-9a-f]{170000}$/);
  });
});

it("spells the signed messages as published", () => {
  expect(eventChainStart({ trajectory: "t", agent: "a", from: 3 })).toBe(reference('{"agent":"a","trajectory":"t"}'));
  expect(eventsMessage("ab")).toBe("holdfast/events/v1\nab");
  expect(voteMessage("ab", "reject")).toBe("holdfast/vote/v1\nab\nreject");
});
