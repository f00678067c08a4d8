import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { leafHash } from "../../lib/core/crypto/merkle.ts";
import { verifyInBackground } from "../../lib/server/verification.ts";
import { checkEnd, Walk } from "../../lib/ledger/integrity/walk.ts";
import { ledgerHealth } from "../../lib/ledger/integrity/damage.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { observe, ratify, say, task } from "./support.ts";
import { editContent, FLIP_CONTENT } from "../support/content.ts";

const TABLES = ["records", "payloads", "content_keys", "tree_nodes"];

describeOnEachDatabase("background verification", (fresh) => {
  let ledger, head;
  const sql = (text, params) => ledger.database.query(text, params);

  async function restore() {
    for (const table of TABLES) {
      await sql(`DELETE FROM ${table}`);
      await sql(`INSERT INTO ${table} SELECT * FROM kept_${table}`);
    }
  }

  async function faultsOf(walk = new Walk(ledger, head)) {
    while (!walk.isDone) await walk.advance();
    return [...walk.faults, ...(await checkEnd(ledger, walk.head))].map(({ index, problem }) => `${index} ${problem}`);
  }

  async function rewrite(index) {
    const [{ bytes }] = await ledger.store.rowsAt([index]);
    const edited = bytes.replace('"admit"', '"block"');
    await sql(`UPDATE records SET bytes = $2, leaf = $3 WHERE "index" = $1`, [index, edited, leafHash(edited)]);
  }

  // Record 1 is the task, 2 a memory write, 3 a note, 4 to 600 messages, and 601 and 602 another trajectory.
  beforeAll(async () => {
    ledger = await foundTestLedger(await fresh());
    const [{ chain }] = await observe(ledger, [task(), { type: "memory.write", key: "k", content: "Noted." }]);
    await recordOversight(ledger, { act: { kind: "reveal", step: 1, label: "x" }, note: "Why." });
    const messages = Array.from({ length: 597 }, (_, place) => say(place === 9 ? "large ".repeat(300_000) : "Hello."));
    await observe(ledger, messages, { trajectory: chain, from: 2 });
    await observe(ledger, [task(), say("Bye.")]);
    head = ledger.head;
    for (const table of TABLES) await sql(`CREATE TABLE kept_${table} AS SELECT * FROM ${table}`);
    for (const table of ["records", "tree_nodes"])
      await sql(`ALTER TABLE ${table} DISABLE TRIGGER ${table}_append_only`);
  });
  afterAll(() => ledger.close());

  test("finds nothing in a sound ledger, and ends a slice after a large payload", async () => {
    const walk = new Walk(ledger, head);
    await walk.advance();
    expect(walk.checked).toBe(14);
    expect(await faultsOf(walk)).toEqual([]);
  });

  const set =
    (change, index, table = "records") =>
    () =>
      sql(`UPDATE ${table} SET ${change} WHERE "index" = ${index}`);
  const remove =
    (where, table = "records") =>
    () =>
      sql(`DELETE FROM ${table} WHERE ${where}`);
  test.for([
    [
      "an edited verdict",
      set(`bytes = replace(bytes, 'admit', 'block')`, 300),
      "300 does not match its hash in the tree",
    ],
    ["bytes that are no JSON", set(`bytes = 'x'`, 7), "7 does not match its hash in the tree"],
    ["an edited leaf", set(`leaf = '\\x00'`, 40), "40 does not match its hash in the tree"],
    ["a record rewritten with its leaf", () => rewrite(70), "70 is not the record that its chain goes on from"],
    ["the same after the last stored node", () => rewrite(595), "595 is not the record that its chain goes on from"],
    ["the same at the very end", () => rewrite(602), "602 or one before it was rewritten"],
    ["another chain", set(`chain = 'other'`, 9), "9 is filed under another chain"],
    ["another kind", set(`kind = 'vote'`, 9), "9 is filed as another kind"],
    ["another time", set(`time = 5`, 9), "9 is filed under another time"],
    ["a hidden memory entry", set(`key = NULL`, 2), "2 is filed under another key"],
    ["a planted memory entry", set(`key = 'memory:x'`, 9), "9 is filed under another key"],
    ["a deleted record", remove(`"index" = 256`), "256 is missing"],
    ["a deleted tail", remove(`"index" > 600`), "601 and the 1 after it are missing"],
    ["edited content", () => editContent(ledger, 20, "Hello", "Howdy"), "20 has other content"],
    ["a flipped bit of ciphertext", () => sql(FLIP_CONTENT, [20]), "20 has other content"],
    [
      "another step's ciphertext",
      set(`body = (SELECT body FROM payloads WHERE "index" = 21)`, 20, "payloads"),
      "20 has other content",
    ],
    ["a note moved out of an erasure's reach", set(`about = NULL`, 3, "payloads"), "3 has other content"],
    ["a deleted key", remove(`id = 3`, "content_keys"), "3 has lost the key"],
    ["an edited note", () => editContent(ledger, 3, "Why", "How"), "3 has other content"],
    ["content moved out of an erasure's reach", set(`trajectory = NULL`, 20, "payloads"), "20 has its content filed"],
    ["deleted content", remove(`"index" = 20`, "payloads"), "20 has lost its content"],
    ["an edited node", set(`hash = sha256(hash)`, "1 AND level = 6", "tree_nodes"), "64 or one up to 127 disagrees"],
    ["a deleted node", remove(`level = 4 AND "index" = 2`, "tree_nodes"), "32 or one up to 47 disagrees"],
    ["a removed seal", set(`seal = NULL`, 602), "602 does not bear the gate's seal"],
    [
      "an appended record",
      () =>
        sql(
          `INSERT INTO records SELECT 603, chain, kind, time, key, bytes, leaf, seal FROM records WHERE "index" = 602`,
        ),
      "603 does not extend the ledger",
    ],
  ])("names %s, and nothing else", async ([, damage, fault]) => {
    await damage();
    const faults = await faultsOf().finally(restore);
    expect(faults).toEqual([expect.stringContaining(fault)]);
  });

  test("the job reports and logs an edit, and clears it once the row is restored", async () => {
    const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const stop = verifyInBackground({ ledger });
    const settles = (health) => vi.waitFor(() => expect(ledgerHealth()).toMatchObject(health), { timeout: 60_000 });
    try {
      await set(`kind = 'vote'`, 9)();
      await settles({ status: "altered", faults: [{ index: 9 }] });
      await set(`kind = 'step'`, 9)();
      await settles({ status: "sound", faults: [], lastWalk: { size: 603 } });
      expect(written.mock.calls.filter(([line]) => line.includes('"ledger_altered","record":9'))).toHaveLength(1);
    } finally {
      await stop();
      written.mockRestore();
    }
  }, 130_000);

  test("takes an erasure for no damage, also one that comes during a walk", async () => {
    const walk = new Walk(ledger, head);
    await walk.advance();
    await ratify(ledger, { kind: "erasure", trajectory: (await ledger.store.record(1)).record.chain });
    expect(await faultsOf(walk)).toEqual([]);
    expect(await faultsOf(new Walk(ledger, ledger.head))).toEqual([]);
    await sql(`INSERT INTO payloads SELECT * FROM kept_payloads WHERE "index" = 20`);
    expect(await faultsOf(new Walk(ledger, ledger.head))).toEqual(["20 still has content that was erased"]);
  });
});
