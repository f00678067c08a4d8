import { createSecretKey } from "node:crypto";
import { expect, test } from "vitest";
import { decrypt, encrypt, randomKey } from "../../lib/ledger/content/cipher.ts";

const hex = (text) => Buffer.from(text, "hex");

// Test case 14 of McGrew and Viega, "The Galois/Counter Mode of Operation".
test("a ciphertext is AES-256-GCM's nonce, output and tag", () => {
  const bytes = hex(`${"00".repeat(12)}cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919`);
  expect(decrypt(createSecretKey(Buffer.alloc(32)), "", bytes)).toEqual(Buffer.alloc(16));
});

test("it opens only whole, with its key and in its place", () => {
  const key = randomKey();
  const bytes = encrypt(key, "here", "é\0✓");
  expect(decrypt(key, "here", bytes).toString()).toBe("é\0✓");
  expect([decrypt(key, "there", bytes), decrypt(randomKey(), "here", bytes)]).toEqual([undefined, undefined]);
  for (let at = 0; at < bytes.length; at++) {
    expect(decrypt(key, "here", bytes.subarray(0, at))).toBeUndefined();
    expect(decrypt(key, "here", bytes.with(at, bytes[at] ^ 1))).toBeUndefined();
  }
});

test("no nonce is used twice", () => {
  const key = randomKey();
  const nonces = Array.from({ length: 2000 }, () => encrypt(key, "", "same").toString("hex", 0, 12));
  expect(new Set(nonces).size).toBe(2000);
});
