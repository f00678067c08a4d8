import { createHash, createPrivateKey, createPublicKey, verify } from "node:crypto";
import canonicalize from "canonicalize";
import { canonicalJson } from "../lib/core/crypto/canonical.ts";
import { sha256Hex } from "../lib/core/crypto/hash.ts";
import { CompactRange, leafHash } from "../lib/core/crypto/merkle.ts";
import { generatePrivateKeyPem, signerFromPem, verifySignature } from "../lib/core/crypto/signature.ts";
import { parseStrictJson } from "../lib/core/crypto/strict-json.ts";
import { parseWith } from "../lib/core/records/schemas/parse.ts";
import { stepSchema } from "../lib/gate/schemas/step.ts";

// What the ledger does for each record, beside the plainest way to do the same. Run it with `npm run bench -- crypto`.

const hash = sha256Hex("sample");
const action = { type: "tool", name: "write_file", args: { path: "src/a.ts", content: 'say("hello");\n'.repeat(8) } };
const step = { id: "step-17", agent: "coder", trajectory: "fix-rounding", action, evidence: ["step-12"] };
const record = { v: 1, index: 123_456, time: "2026-01-01T00:00:00.000Z", prev: hash, governance: hash, hash, ...step };
const text = canonicalJson(record);
const pem = generatePrivateKeyPem();
const signer = signerFromPem(pem);
const signed = { publicKey: signer.publicKey, message: hash, signature: signer.sign(hash) };
const keyObject = createPublicKey(createPrivateKey(pem));
const tree = new CompactRange();

/** By processor time, which a busy machine disturbs less than the clock. */
function callsPerSecond(work: () => unknown): number {
  let best = 0;
  for (let round = 0; round < 3; round++) {
    const start = process.cpuUsage();
    let calls = 0;
    let microseconds = 0;
    for (; microseconds < 150_000; calls += 200) {
      for (let call = 0; call < 200; call++) work();
      const { user, system } = process.cpuUsage(start);
      microseconds = user + system;
    }
    best = Math.max(best, (calls / microseconds) * 1e6);
  }
  return best;
}

function compare(name: string, work: () => unknown, plainName: string, plain: () => unknown): void {
  const ours = callsPerSecond(work);
  const ratio = (ours / callsPerSecond(plain)).toFixed(2);
  console.log(`${name}: ${Math.round(ours).toLocaleString("en")}/s, ${ratio} times the rate of ${plainName}`);
}

const plainHash = (): string => createHash("sha256").update(text).digest("hex");
console.log(`One record of ${text.length} bytes`);
// Hashed, because a string that is built in pieces costs more when it is first read.
compare(
  "canonicalJson and hash",
  () => sha256Hex(canonicalJson(record)),
  "canonicalize and hash",
  () => sha256Hex(canonicalize(record)!),
);
compare(
  "parseStrictJson",
  () => parseStrictJson(text),
  "JSON.parse",
  () => JSON.parse(text),
);
compare(
  "parseWith(stepSchema)",
  () => parseWith(stepSchema, step),
  "zod alone",
  () => stepSchema.parse(step),
);
compare("sha256Hex", () => sha256Hex(text), "createHash", plainHash);
compare("leafHash and append", () => tree.append(leafHash(text)), "createHash", plainHash);
compare(
  "verifySignature",
  () => verifySignature(signed),
  "node:crypto",
  () => verify(null, Buffer.from(hash), keyObject, Buffer.from(signed.signature, "base64url")),
);
