import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { verifyCosignature } from "../../lib/core/crypto/cosignature.ts";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { CheckpointStore } from "../../lib/server/witness/store.ts";
import { flipped, refused } from "../crypto/support.ts";
import { scratch, testLedger, testWitness } from "./support.ts";

const ledger = testLedger();
const neighbour = testLedger({ origin: "example.com/neighbour" });
const folderOf = (witness) => join(witness.folder, "checkpoints", sha256Hex(ledger.origin));
const latest = (witness) => fetch(`${witness.url}/${sha256Hex(ledger.origin)}/checkpoint`);

describe("a witness", () => {
  it("cosigns each checkpoint that extends the last, and serves the latest without strangers' lines", async () => {
    const witness = await testWitness([ledger]);
    expect((await latest(witness)).status).toBe(404);
    for (const [from, size] of [
      [0, 0],
      [0, 3],
      [3, 3],
      [3, 8],
      [8, 21],
    ]) {
      const answer = await witness.post(`${ledger.body(from, size)}— stranger AAAAAAAA\n`);
      const { time } = verifyCosignature(ledger.note(size) + (await answer.text()), witness.verifierKey);
      expect(Math.abs(time - Date.now() / 1000)).toBeLessThan(600);
    }
    const note = await (await latest(witness)).text();
    expect(openCheckpoint(note, [ledger.key]).size).toBe(21);
    expect(note).toBe(ledger.note(21) + verifyCosignature(note, witness.verifierKey).line);
    expect(readdirSync(folderOf(witness))).toEqual(["5.note"]);
  });

  it.each([
    ["an unknown origin", 404, testLedger({ origin: "example.com/else" }).body(0, 9)],
    ["an untrusted key", 403, testLedger().body(5, 9)],
    ["an altered size", 403, ledger.body(5, 9).replace("\n9\n", "\n8\n")],
    ["an old size above the new", 400, ledger.body(5, 4, [])],
    ["a rollback", 409, ledger.body(0, 4)],
    ["a rewritten history", 422, ledger.forkedAt(2).body(5, 9)],
    ["another root at the same size", 422, ledger.forkedAt(2).body(5, 5)],
    ["a missing proof", 422, ledger.body(5, 9, [])],
    [
      "a flipped bit in the proof",
      422,
      ledger.body(
        5,
        9,
        ledger.proof(5, 9).map((hash) => flipped(hash)),
      ),
    ],
    ["a proof from size 0", 422, neighbour.body(0, 9, neighbour.proof(5, 9))],
    ["64 hashes", 400, ledger.body(5, 9, Array(64).fill(new Uint8Array(32)))],
    ["a short hash", 400, ledger.body(5, 9, [new Uint8Array(31)])],
    ["a leading zero", 400, ledger.body(5, 9).replace("old 5", "old 05")],
    ["an empty body", 400, ""],
    ["bytes that are not UTF-8", 400, Uint8Array.of(0xff, 0xfe)],
    ["a body past the limit", 413, "x".repeat(1_000_000)],
  ])("refuses %s with %i, and keeps what it had", async (_, status, body) => {
    const witness = await testWitness([ledger, neighbour]);
    await ledger.submit(witness, 5);
    expect((await witness.post(body)).status).toBe(status);
    const probe = await witness.post(ledger.body(0, 9));
    expect([probe.status, probe.headers.get("content-type"), await probe.text()]).toEqual([
      409,
      "text/x.tlog.size",
      "5\n",
    ]);
  });

  it("keeps both notes of a fork, and says so once", async () => {
    const witness = await testWitness([ledger]);
    const fork = ledger.forkedAt(2);
    const line = await ledger.submit(witness, 5);
    await expect(fork.submit(witness, 5)).rejects.toEqual(refused("fork"));
    expect(readFileSync(join(folderOf(witness), "fork-5-offered.note"), "utf8")).toBe(fork.note(5));
    expect(readFileSync(join(folderOf(witness), "fork-5-cosigned.note"), "utf8")).toBe(ledger.note(5) + line);
    expect(witness.warnings.filter((warning) => warning.includes("two histories"))).toHaveLength(1);
  });

  it("carries a history over to the ledger's next key", async () => {
    const first = await testWitness([ledger]);
    await ledger.submit(first, 5);
    const successor = testLedger();
    const second = await testWitness([successor], { folder: first.folder });
    await expect(successor.forkedAt(2).submit(second, 9)).rejects.toEqual(refused("fork"));
    expect(await successor.submit(second, 9)).toMatch(/^— holdfast-witness\//);
  });

  it("gives no cosignature when it cannot reach its state", async () => {
    const witness = await testWitness([ledger]);
    rmSync(folderOf(witness), { recursive: true });
    await expect(ledger.submit(witness, 5)).rejects.toEqual(refused("unavailable", /500/));
    expect(witness.warnings).toHaveLength(1);
  });

  it.each([
    ["a cut checkpoint", (witness) => writeFileSync(join(folderOf(witness), "1.note"), ledger.note(5).slice(0, 30))],
    [
      "a checkpoint that it never cosigned",
      (witness) => writeFileSync(join(folderOf(witness), "1.note"), ledger.note(2)),
    ],
    ["no checkpoints folder", (witness) => rmSync(join(witness.folder, "checkpoints"), { recursive: true })],
    ["no private key", (witness) => rmSync(join(witness.folder, "witness.key"))],
  ])("does not start with %s", async (_, damage) => {
    const witness = await testWitness([ledger]);
    await ledger.submit(witness, 5);
    damage(witness);
    await expect(testWitness([ledger], { folder: witness.folder })).rejects.toEqual(refused("corrupt"));
  });

  it("keeps its key private and its name fixed", async () => {
    const { folder, verifierKey } = await testWitness([ledger], { name: "one" });
    expect(statSync(join(folder, "witness.key")).mode & 0o077).toBe(0);
    expect((await testWitness([ledger], { folder })).verifierKey).toBe(verifierKey);
    await expect(testWitness([ledger], { folder, name: "two" })).rejects.toEqual(refused("invalid", /named one/));
  });
});

describe("the checkpoint store", () => {
  it.each([1, 2, 3])("refuses a writer that is %i behind", (behind) => {
    const store = new CheckpointStore(scratch(), "origin");
    const stale = store.latest();
    for (let count = 1; count <= behind; count++) expect(store.replace(store.latest(), `note ${count}`)).toBe(true);
    expect(store.replace(stale, "late")).toBe(false);
    expect(store.latest().note).toBe(`note ${behind}`);
  });

  it("reads past what a crash leaves: a draft, and a note not yet cleared away", () => {
    const store = new CheckpointStore(scratch(), "origin");
    for (const name of ["9.note", "10.note", "11.note.ab.tmp"]) writeFileSync(join(store.folder, name), name);
    expect(store.latest()).toEqual({ generation: 10, note: "10.note" });
  });
});
