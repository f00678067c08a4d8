// This folder is a verifier written to docs/format.md. It must import nothing from lib/, and it stops at the first fault.
import { createHash, createPublicKey, verify } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import canonicalize from "canonicalize";

export const jcs = (value) => canonicalize(value);
export const ZERO = "0".repeat(64);
export const bytes = (hex) => Buffer.from(hex, "hex");
export const H = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
export const link = (previous, item) => H(bytes(previous), bytes(item));
export const millis = (duration) => parseInt(duration) * { s: 1e3, m: 6e4, h: 36e5, d: 864e5 }[duration.at(-1)];

export function need(holds, what) {
  if (!holds) throw new Error(what);
}

function ed25519(key, message, signature) {
  const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(key).toString("base64url") };
  return verify(null, Buffer.from(message), createPublicKey({ key: jwk, format: "jwk" }), signature);
}

/** Of passkeys it knows only EdDSA, which the golden ledger uses. */
export function isSigned(key, message, signature) {
  const material = Buffer.from(key.split(":")[1], "base64url");
  const parts = signature.split(".").map((part) => Buffer.from(part, "base64url"));
  if (key.startsWith("ed25519:")) return ed25519(material, message, parts[0]);
  const [data, clientData, signed] = parts;
  const client = JSON.parse(clientData);
  return (
    client.type === "webauthn.get" &&
    client.challenge === bytes(H(message)).toString("base64url") &&
    data.subarray(0, 32).equals(bytes(H(new URL(client.origin).hostname))) &&
    (data[32] & 5) === 5 &&
    ed25519(isoCBOR.decodeFirst(new Uint8Array(material)).get(-2), Buffer.concat([data, bytes(H(clientData))]), signed)
  );
}

export function readNote(note) {
  const [text, signatures] = note.split("\n\n");
  const [origin, size, root] = text.split("\n");
  const isSignedBy = (key) =>
    signatures
      .trim()
      .split("\n")
      .map((line) => Buffer.from(line.split(" ")[2], "base64").subarray(4).toString("base64url"))
      .some((signature) => isSigned(key, `${text}\n`, signature));
  return { origin, size: Number(size), root: Buffer.from(root, "base64").toString("hex"), isSignedBy };
}

/** The root over pieces `{ start, width, hash }`, straight from the definition in RFC 9162. */
export function rootOf(pieces, start, width) {
  const piece = pieces.find((one) => one.start === start && one.width === width);
  if (piece) return piece.hash;
  need(width > 1, "a leaf is missing");
  const left = 2 ** Math.ceil(Math.log2(width) - 1);
  return H(Buffer.of(1), bytes(rootOf(pieces, start, left)), bytes(rootOf(pieces, start + left, width - left)));
}

export function gapPieces(start, end, hashes = []) {
  return hashes.map((hash) => {
    let width = 1;
    while (start % (2 * width) === 0 && start + 2 * width <= end) width *= 2;
    return { start: (start += width) - width, width, hash };
  });
}
