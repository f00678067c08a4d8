import { expect, test } from "vitest";
import { founded } from "../faults/servers.ts";
import { describeOnEachDatabase, describeOnPostgres } from "../support/databases.ts";
import { openWriter, READ } from "./writers.ts";
import { behindTriggers } from "../support/rows.ts";
import { editContent, FLIP_CONTENT } from "../support/content.ts";

const CORRUPT = { code: "corrupt" };
const edit = (table, column, from, to) =>
  `UPDATE ${table} SET ${column} = replace(${column}, '${from}', '${to}') WHERE "index" = $1`;
const reencrypt = (from, to) => (ledger, index) => editContent(ledger, index, from, to);
const tamper = ({ ledger, real }, how, index) =>
  typeof how === "string" ? behindTriggers(real, how, [index]) : how(ledger, index);
const remove = (table) => `DELETE FROM ${table} WHERE "index" = $1`;

describeOnEachDatabase("stored rows", (fresh) => {
  test("cannot be changed by mistake, and one that is edited stops its trajectory and no other", async () => {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    for (const table of ["records", "tree_nodes"]) {
      for (const sql of [`UPDATE ${table} SET "index" = 0`, `DELETE FROM ${table}`, `TRUNCATE ${table}`]) {
        await expect(writer.real.query(sql)).rejects.toThrow(`${table} is append-only`);
      }
    }
    const edits = {
      "more-uses": ["task", edit("records", "bytes", '"uses":1', '"uses":9')],
      "unspent-use": ["read", edit("records", "bytes", '"verdict":"admit"', '"verdict":"block"')],
      "dropped-task": ["task", remove("records")],
      "other-label": ["task", reencrypt("900-12", "111-11")],
      "no-payload": ["task", remove("payloads")],
      "broken-payload": ["task", reencrypt("{", "")],
      "flipped-bit": ["task", FLIP_CONTENT],
      "no-key": ["task", "DELETE FROM content_keys WHERE id = $1"],
    };
    const rows = new Map();
    for (const name of Object.keys(edits)) {
      const task = await writer.open(name, { uses: 1, labels: { ssn: { values: ["900-12-3456"] } } });
      rows.set(name, { task, read: await writer.send(name, "read", READ) });
    }
    // Enough to bury those under a stored subtree.
    for (let count = 0; count < 8; count++) await writer.open(`untouched-${count}`);
    for (const [name, [which, sql]] of Object.entries(edits)) {
      await tamper(writer, sql, rows.get(name)[which].index);
    }

    const restarted = await openWriter(location);
    for (const name of Object.keys(edits)) {
      await expect(restarted.send(name, "again", READ), name).rejects.toMatchObject(CORRUPT);
    }
    expect((await restarted.send("untouched-7", "read", READ)).verdict).toBe("admit");
  });
});

describeOnPostgres("edited rows", (fresh) => {
  test("cannot change the policy, or add a record that the gate did not write", async () => {
    const location = await founded(await fresh());
    const { real, open } = await openWriter(location);
    await open("work");
    await behindTriggers(real, edit("records", "bytes", "tests/**", "other/**"), [0]);
    await expect(openWriter(location)).rejects.toMatchObject(CORRUPT);
    await behindTriggers(real, edit("records", "bytes", "other/**", "tests/**"), [0]);
    await openWriter(location);
    await real.query(
      `INSERT INTO records SELECT 2, chain, kind, time, key, bytes, leaf, seal FROM records WHERE "index" = 1`,
    );
    await expect(openWriter(location)).rejects.toMatchObject(CORRUPT);
    await expect(open("more")).rejects.toMatchObject({ code: "halted", details: { cause: "damage" } });
  });

  test("cannot move the ledger's time on, which would end every rule that has an until", async () => {
    const location = await founded(await fresh());
    const { real, open, ledger } = await openWriter(location);
    const { index } = await open("work");
    await behindTriggers(real, `UPDATE records SET time = time * 2 WHERE "index" = $1`, [index]);
    expect((await openWriter(location)).ledger.head.time).toBe(ledger.head.time);
    await behindTriggers(real, edit("records", "bytes", '"time":"2', '"time":"3'), [index]);
    await expect(openWriter(location)).rejects.toMatchObject(CORRUPT);
  });

  test.each([
    ["deleting its payload", remove("payloads")],
    ["editing what it brings", reencrypt('"values":["900', '"values":["111')],
  ])("cannot strip a memory entry of its labels by %s", async (_, sql) => {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    const { state } = await writer.open("writer", { labels: { ssn: { values: ["900-12-3456"], allow: ["memory"] } } });
    const { index } = await writer.send(
      "writer",
      "w",
      { type: "memory.write", key: "k", content: "900-12-3456" },
      { state },
    );
    for (const reader of ["early", "late"]) await writer.open(reader);
    await writer.send("early", "r", { type: "memory.read", key: "k" });
    await tamper(writer, sql, index);
    const restarted = await openWriter(location);
    await expect(restarted.send("late", "r", { type: "memory.read", key: "k" })).rejects.toMatchObject(CORRUPT);
    await expect(restarted.send("early", "next", READ)).rejects.toMatchObject(CORRUPT);
  });
});
