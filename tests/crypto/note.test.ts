import { createHash, createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openCheckpoint, parseCheckpoint, restoreNote, signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { cosign, verifyCosignature, witnessVerifierKey } from "../../lib/core/crypto/cosignature.ts";
import { sha256 } from "../../lib/core/crypto/hash.ts";
import {
  openNote,
  parseNote,
  parseVerifierKey,
  signatureLine,
  signNote,
  verifierKey,
} from "../../lib/core/crypto/note.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { flipped, newSigner, refused } from "./support.ts";

const [signer, other] = [newSigner(), newSigner()];
const checkpoint = { origin: "example.com/log", size: 42, root: sha256("root") };
const key = verifierKey(checkpoint.origin, signer.publicKey);
const note = signCheckpoint(checkpoint, [signer]);
const {
  text,
  signatures: [signature],
} = parseNote(note);
const signedAs = (changed) => signNote(changed, checkpoint.origin, [signer]);

describeWithShared("data/vectors/merkle", "the example of C2SP signed-note", () => {
  it("opens, and its key is written back the same", () => {
    const vector = JSON.parse(readFileSync(sharedPath("data/vectors/merkle/signed-note.json"), "utf8"));
    const parsed = parseVerifierKey(vector.verifierKey);
    expect(parsed).toMatchObject({ name: vector.keyName, id: vector.keyIdHex });
    expect(verifierKey(parsed.name, parsed.publicKey)).toBe(vector.verifierKey);
    expect(openNote(vector.note, [vector.verifierKey]).text).toBe(vector.text);
  });
});

describe("a checkpoint", () => {
  it("opens with any one of its keys, among unknown signatures and further lines", () => {
    expect(text).toBe(`example.com/log\n42\n${Buffer.from(checkpoint.root).toString("base64")}\n`);
    const crowded = signCheckpoint(checkpoint, [other, signer]) + "— stranger AAAAAAAA\n".repeat(20);
    for (const each of [note, crowded, signedAs(`${text}extension\n`)])
      expect(openCheckpoint(each, [key])).toEqual(checkpoint);
  });

  it("opens after it and its key were saved with a BOM and CRLF", () => {
    expect(openCheckpoint(restoreNote(`\ufeff${note.replaceAll("\n", "\r\n")}\r\n`), [`\ufeff${key}\r\n`])).toEqual(
      checkpoint,
    );
  });

  it.each([
    ["an altered size", note.replace("\n42\n", "\n43\n"), "bad_signature"],
    ["another signer", signCheckpoint(checkpoint, [other]), "bad_signature"],
    [
      "a false signature beside the true one",
      note + signatureLine({ ...signature, bytes: flipped(signature.bytes) }),
      "bad_signature",
    ],
    ["the origin of another log", signedAs(text.replace("/log", "/other")), "bad_signature"],
    ["no signature", `${text}\n`, "invalid"],
    ["no final newline", note.slice(0, -1), "invalid"],
    ["a hyphen for the dash", note.replace("—", "-"), "invalid"],
    ["a control character", note.replace("42", "4\t2"), "invalid"],
    ["101 signatures", note + signatureLine(signature).repeat(100), "invalid"],
    ["a leading zero", signedAs(text.replace("\n42", "\n042")), "invalid"],
    ["a size of 2^53", signedAs(text.replace("\n42", "\n9007199254740992")), "invalid"],
    ["a short root", signedAs("example.com/log\n42\nAAAA\n"), "invalid"],
    ["an empty line", signedAs(`${text}\nmore\n`), "invalid"],
  ])("is refused with %s", (_, broken, code) => expect(() => openCheckpoint(broken, [key])).toThrow(refused(code)));

  it("is not signed if it could not be read back", () => {
    for (const change of [
      { origin: "a b" },
      { origin: "a+b" },
      { origin: "" },
      { size: -1 },
      { size: 1.5 },
      { root: new Uint8Array(31) },
    ]) {
      expect(() => signCheckpoint({ ...checkpoint, ...change }, [signer])).toThrow(refused("invalid"));
    }
  });

  it("survives any edit unchanged, or is refused with a code", () => {
    const edit = fc.tuple(
      fc.nat(note.length),
      fc.nat(4),
      fc.string({ maxLength: 3, unit: fc.constantFrom(..."\n\n\r —+=/0Aa\0é", "\ud800") }),
    );
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
        const edited = edits.reduce((old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut), note);
        try {
          parseCheckpoint(edited);
          return openNote(edited, [key]).text === text;
        } catch (error) {
          return error.code === "invalid" || error.code === "bad_signature";
        }
      }),
      { numRuns: 3000 },
    );
  });
});

describe("a verifier key", () => {
  it("may hold a plus in its base64", () => {
    let holder = signer;
    while (verifierKey("n", holder.publicKey).split("+").length === 3) holder = newSigner();
    expect(parseVerifierKey(verifierKey("n", holder.publicKey)).publicKey).toBe(holder.publicKey);
  });

  it("is refused when renamed, cut or of small order", () => {
    for (const broken of [
      "",
      `x${key}`,
      key.slice(0, -4),
      signer.publicKey,
      verifierKey("n", `ed25519:${"A".repeat(43)}`),
    ]) {
      expect(() => parseVerifierKey(broken)).toThrow(refused("invalid"));
    }
  });
});

describe("a cosignature", () => {
  const witnessKey = witnessVerifierKey("w", other.publicKey);
  const line = cosign(note, { name: "w", signer: other, time: 1_679_315_147 });

  it("has the layout of C2SP tlog-cosignature", () => {
    const bytes = Buffer.from(line.split(" ")[2], "base64");
    const x = other.publicKey.slice("ed25519:".length);
    const publicKey = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
    expect(bytes.subarray(0, 4)).toEqual(
      createHash("sha256").update("w\n\x04").update(x, "base64url").digest().subarray(0, 4),
    );
    expect(bytes.readBigUInt64BE(4)).toBe(1_679_315_147n);
    expect(verify(null, Buffer.from(`cosignature/v1\ntime 1679315147\n${text}`), publicKey, bytes.subarray(12))).toBe(
      true,
    );
    expect(verifyCosignature(note + line, witnessKey)).toEqual({ name: "w", time: 1_679_315_147, line });
  });

  it("is refused when absent, moved to another checkpoint or given another time", () => {
    const claimed = parseNote(note + line).signatures[1];
    const retimed = signatureLine({ ...claimed, bytes: flipped(claimed.bytes, 7) });
    for (const broken of [note, signCheckpoint({ ...checkpoint, size: 43 }, [signer]) + line, note + retimed]) {
      expect(() => verifyCosignature(broken, witnessKey)).toThrow(refused("bad_signature"));
    }
  });

  it("cannot stand for the log's signature, nor the other way round", () => {
    expect(() => openCheckpoint(note + line, [witnessKey])).toThrow(refused("invalid"));
    expect(() => verifyCosignature(note + line, key)).toThrow(refused("invalid"));
  });
});
