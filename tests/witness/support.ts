import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { verifierKey } from "../../lib/core/crypto/note.ts";
import { submitCheckpoint } from "../../lib/server/witness/client.ts";
import { startWitness } from "../../lib/server/witness/server.ts";
import { naiveConsistency, naiveLeaves, naiveRoot, newSigner } from "../crypto/support.ts";

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-witness-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function testLedger({ origin = "example.com/ledger", signer = newSigner(), leaves = naiveLeaves(40) } = {}) {
  const note = (size) => signCheckpoint({ origin, size, root: naiveRoot(leaves.slice(0, size)) }, [signer]);
  const proof = (from, size) => naiveConsistency(from, leaves.slice(0, size));
  return {
    origin,
    key: verifierKey(origin, signer.publicKey),
    note,
    proof,
    forkedAt: (at, salt = "other") =>
      testLedger({ origin, signer, leaves: [...leaves.slice(0, at), ...naiveLeaves(40 - at, salt)] }),
    body: (from, size, hashes = proof(from, size)) =>
      `old ${from}\n${hashes.map((hash) => `${Buffer.from(hash).toString("base64")}\n`).join("")}\n${note(size)}`,
    submit: ({ url, verifierKey: witnessKey }, size, oldSize = 0) =>
      submitCheckpoint({ url, witnessKey, note: note(size), oldSize, proveFrom: async (from) => proof(from, size) }),
  };
}

export async function testWitness(ledgers, { folder = scratch(), name = undefined } = {}) {
  const warnings = [];
  const ledgerKeys = ledgers.map((ledger) => ledger.key);
  const warn = (line) => warnings.push(line);
  const running = await startWitness({ folder, name, ledgerKeys, host: "127.0.0.1", port: 0, warn });
  onTestFinished(running.close);
  return {
    ...running,
    folder,
    warnings,
    post: (body) => fetch(`${running.url}/add-checkpoint`, { method: "POST", body }),
  };
}
