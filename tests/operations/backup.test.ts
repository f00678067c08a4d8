import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { PROJECTION_TABLES } from "../../lib/ledger/projections/tables.ts";
import { backUp } from "../../lib/ledger/backup/back-up.ts";
import { LEDGER_TABLES, sideTables } from "../../lib/ledger/backup/format.ts";
import { linesOfFile, openBackup } from "../../lib/ledger/backup/read-backup.ts";
import { restore } from "../../lib/ledger/backup/restore.ts";
import { READ, startLoad } from "../faults/load.ts";
import { environmentOf, expectIntact, founded, serveHere } from "../faults/servers.ts";
import { recover } from "../halts/support.ts";
import { openWriter } from "../ledger/writers.ts";
import { behindTriggers } from "../support/rows.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase, describeOnPostgres } from "../support/databases.ts";
import { collect } from "../support/verify.ts";

const ACCOUNT = "INSERT INTO sign_in_accounts VALUES ('noor', 1, 'invite', 1893456000000, 'hash é\u2028', NULL, NULL)";
const holdfast = (location, ...args) =>
  runCliAsync([...args, "--data", location.dataDir], { env: environmentOf(location) });
const copyKey = (from, to) => copyFileSync(join(from.dataDir, "gate.key"), join(to.dataDir, "gate.key"));

describeOnEachDatabase("a backup made under load", (fresh) => {
  test("restores to a ledger that verifies and goes on, with its accounts and without what was erased", async () => {
    const [old, restored] = [await founded(await fresh()), await fresh()];
    const server = await serveHere(old);
    await server.ledger.database.query(ACCOUNT);
    const run = await server.openTask({ uses: 3, labels: { word: { values: ["sword\0fish ✓"], allow: ["memory"] } } });
    await run.act({ type: "memory.write", key: "note", content: "sword\0fish ✓" });
    // Together these are more than one page.
    for (const path of ["a", "b"]) await run.act({ type: "file.write", path, content: " ".repeat(4.5 * 2 ** 20) });
    const erased = await server.openTask({ goal: "Forget me." });
    await server.ratify({ kind: "erasure", trajectory: erased.trajectory });
    const load = startLoad(() => server, 2);
    await load.more(40);
    const before = [...load.acknowledged];
    const file = join(old.dataDir, "backup.jsonl");
    const { records } = JSON.parse((await holdfast(old, "backup", "--out", file, "--json")).stdout);
    await load.more(10);
    await load.stop();
    const checkpoint = join(old.dataDir, "saved.checkpoint");
    writeFileSync(checkpoint, (await server.call("/checkpoint")).body.replaceAll("\n", " \r\n"));
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const key = readFileSync(join(old.dataDir, "gate.key"), "utf8").split("\n")[1];
    expect([key, "Forget me"].filter((hidden) => readFileSync(file).includes(hidden))).toEqual([]);

    expect(await holdfast(restored, "restore", file)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/copy the gate/),
    });
    copyKey(old, restored);
    const { status, stdout, stderr } = await holdfast(restored, "restore", file, "--checkpoint", checkpoint, "--json");
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      { records, behind: server.ledger.head.tree.size - records, halted: true },
    ]);
    expect(stderr).toMatch(/is behind .*saved.checkpoint.*\n.*stop, erasure/);

    const revived = await serveHere(restored);
    const same = async (sql) =>
      expect(await revived.ledger.database.query(sql)).toEqual(await server.ledger.database.query(sql));
    await same("SELECT * FROM sign_in_accounts");
    await same(`SELECT * FROM records WHERE "index" < ${records} ORDER BY 1`);
    expect((await revived.call("/api/v1/actions", run.stepOf(READ))).body.error.code).toBe("halted");
    await recover(revived.ledger);
    expect((await revived.call("/api/v1/actions", run.stepOf(READ))).body.failed).toEqual(["capability"]);
    const reader = await revived.openTask();
    await reader.act({ type: "memory.read", key: "note" });
    expect((await reader.act({ type: "message", to: "user", content: "sword\0fish ✓" })).verdict).toBe("redact");
    await expectIntact(revived.ledger, before);
    expect(await holdfast(restored, "restore", file)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/already holds/),
    });
  });
});

describeOnPostgres("backups", (fresh) => {
  async function small() {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    await writer.real.query(ACCOUNT);
    await writer.open("work");
    await writer.send("work", "read", READ);
    return { location, writer, lines: await collect(backUp(writer.ledger).lines) };
  }

  test("hold every table that is no projection, and no table needs more than its rows", async () => {
    const { real } = (await small()).writer;
    const all = await real.query(`SELECT relname::text AS tablename FROM pg_class
      WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition ORDER BY 1`);
    await real.query("CREATE TABLE another_programs (id integer)");
    const derived = ["tree_nodes", "holdfast_migrations", "unscrubbed", ...PROJECTION_TABLES];
    expect([...LEDGER_TABLES, ...(await sideTables(real)), ...derived].sort()).toEqual(
      all.map(({ tablename }) => tablename),
    );
    // Restoring neither orders tables nor sets sequences.
    expect(
      await real.query("SELECT FROM pg_constraint WHERE contype = 'f' UNION ALL SELECT FROM pg_sequences"),
    ).toEqual([]);
  });

  test("restore whole or not at all, however the file was saved", async () => {
    const { location, lines } = await small();
    const database = await openDatabase(await fresh());
    onTestFinished(() => database.close());
    const file = join(location.dataDir, "backup");
    const attempt = async (content, known = []) => {
      writeFileSync(file, content);
      return restore(await openBackup(linesOfFile(file)), { database, keyring: new Keyring(location.dataDir), known });
    };
    const text = lines.join("\n");
    const faults = [
      ["", "it is empty"],
      ['{"holdfast":1}', "it is an evidence bundle"],
      ["PGDMP", "not a Holdfast backup"],
      [text.replace('"holdfastBackup":1', '"holdfastBackup":2'), "later release"],
      [text.replace("0001_ledger", "9999_later"), "later release"],
      [lines.slice(0, -1).join("\n"), "cut short"],
      [text.slice(0, -20), `line ${lines.length} cannot be read`],
      [gzipSync(text).subarray(0, -200), "Cannot read"],
      [text.replace("hash \\u00e9", "my own"), "changed since"],
      [text.replace(/(?<="body":"\\\\x)/, "00"), "changed since"],
      [lines.filter((line) => !line.includes('"row":{"index":1,"key"')).join("\n"), "is not record 1"],
      [text.replace("sign_in_accounts", "pg_authid"), "cannot be read"],
      [
        text.replace('"listed_since":1', '"listed_since":"x"').replace(/(?<="body":"\\\\x)/, "00".repeat(15e5)),
        "do not fit the tables",
      ],
      [`${text}\n${text}`, "comes after its end"],
    ];
    for (const [content, message] of faults) await expect(attempt(content), message).rejects.toThrow(message);
    const other = { source: "theirs", size: 2, root: new Uint8Array(32) };
    await expect(attempt(text, [other])).rejects.toThrow("different histories at size 2");
    const left = "SELECT FROM records UNION ALL SELECT FROM payloads UNION ALL SELECT FROM sign_in_accounts";
    expect(await database.query(left)).toEqual([]);
    expect(await attempt(gzipSync(Buffer.from(`\ufeff${lines.join("\r\n")}\r\n\r\n`, "utf16le")))).toBe(3);
  });

  test("are not made of an altered ledger, or across an erasure", async () => {
    const { location, writer } = await small();
    const { lines } = backUp(writer.ledger);
    await lines.next();
    await writer.ratify(await writer.propose({ kind: "erasure", trajectory: "work" }));
    await expect(collect(lines)).rejects.toThrow("An erasure was ratified during the backup");

    await behindTriggers(writer.real, `UPDATE records SET bytes = replace(bytes, 'a.txt', 'b.txt')`);
    const file = join(location.dataDir, "backup");
    const { status, stderr } = await holdfast(location, "backup", "--out", file);
    expect([status, stderr, existsSync(file)]).toEqual([2, expect.stringContaining("was altered"), false]);
  });

  test("are compared with the checkpoint that the server left in the folder, which is then set aside", async () => {
    const { location, lines } = await small();
    const server = await serveHere(location);
    await server.openTask();
    await server.close();
    const file = join(location.dataDir, "backup");
    writeFileSync(file, lines.join("\n"));
    const replaced = { ...location, databaseUrl: (await fresh()).databaseUrl };
    expect((await holdfast(replaced, "restore", file)).stderr).toMatch(/latest.checkpoint, which covers 4 records/);
    expect((await (await serveHere(replaced)).call("/healthz")).body.error.cause).toBe("rollback");
    expect(readFileSync(join(location.dataDir, "lost-4.checkpoint"), "utf8")).toContain("\n4\n");
  });
});
