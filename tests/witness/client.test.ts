import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { cosign, verifyCosignature, witnessVerifierKey } from "../../lib/core/crypto/cosignature.ts";
import { signNote, parseNote } from "../../lib/core/crypto/note.ts";
import { newSigner, refused } from "../crypto/support.ts";
import { testLedger, testWitness } from "./support.ts";

const ledger = testLedger();
const signer = newSigner();
const lineFor = (note, by = signer) => cosign(note, { name: "other", signer: by, time: 1 });
const longerNote = signNote(`${parseNote(ledger.note(5)).text}\nmore\n`, "x", [signer]);

/** Another party's witness, which always gives one answer. */
async function fixedWitness(status, body) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(status, { Location: "/elsewhere" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/prefix/`;
  return { url, paths, verifierKey: witnessVerifierKey("other", signer.publicKey) };
}

describe("submitting a checkpoint", () => {
  it.each([0, 3, 5, 7, 30])("succeeds when the old size is believed to be %i", async (believed) => {
    const witness = await testWitness([ledger]);
    await ledger.submit(witness, 5);
    const line = await ledger.submit(witness, 12, believed);
    expect(verifyCosignature(ledger.note(12) + line, witness.verifierKey).line).toBe(line);
  });

  it("tells a rollback, a rewrite, an unknown ledger and a stopped witness apart", async () => {
    const witness = await testWitness([ledger]);
    await ledger.submit(witness, 9);
    await expect(ledger.submit(witness, 5)).rejects.toMatchObject({ code: "conflict", details: { size: 9 } });
    await expect(ledger.forkedAt(8).submit(witness, 12)).rejects.toEqual(refused("fork"));
    await expect(testLedger().submit(witness, 12)).rejects.toEqual(refused("forbidden"));
    await expect(testLedger({ origin: "else" }).submit(witness, 12)).rejects.toEqual(refused("not_found"));
    await witness.close();
    await expect(ledger.submit(witness, 12)).rejects.toEqual(refused("unavailable", /did not answer/));
  });

  it("keeps the prefix, and picks the trusted line out of several", async () => {
    const witness = await fixedWitness(200, lineFor(ledger.note(5), newSigner()) + lineFor(ledger.note(5)));
    expect(await ledger.submit(witness, 5)).toBe(lineFor(ledger.note(5)));
    expect(witness.paths).toEqual(["/prefix/add-checkpoint"]);
  });

  it.each([
    ["a cosignature on another checkpoint", 200, lineFor(ledger.note(4)), "bad_signature"],
    ["a cosignature by another key", 200, lineFor(ledger.note(5), newSigner()), "bad_signature"],
    ["a cosignature on a longer text", 200, `more\n\n${lineFor(longerNote)}`, "bad_signature"],
    ["a web page", 200, "<html>", "bad_signature"],
    ["a huge answer", 200, "x".repeat(100_000), "unavailable"],
    ["a redirect", 307, "", "invalid"],
    ["a 409 without a size", 409, "no", "unavailable"],
    ["a 409 that never ends", 409, "2\n", "unavailable"],
    ["the older 409 for another root", 409, "5\n", "fork"],
    ["a rate limit", 429, "", "unavailable"],
  ])("refuses %s", async (_, status, body, code) => {
    const witness = await fixedWitness(status, body);
    await expect(ledger.submit(witness, 5)).rejects.toEqual(refused(code));
    expect(witness.paths).not.toContain("/elsewhere");
  });

  it("refuses an address that is no URL, and a key that is no witness's", async () => {
    const witness = await fixedWitness(200, "");
    await expect(ledger.submit({ ...witness, url: "not a url" }, 5)).rejects.toEqual(refused("invalid", /URL/));
    await expect(ledger.submit({ ...witness, verifierKey: ledger.key }, 5)).rejects.toEqual(
      refused("invalid", /ledger's/),
    );
    expect(witness.paths).toEqual([]);
  });
});
