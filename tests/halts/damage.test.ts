import pg from "pg";
import { expect, test } from "vitest";
import { Damage } from "../../lib/ledger/integrity/damage.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { eventually, founded, serve, serveHere } from "../faults/servers.ts";
import { openWriter, READ } from "../ledger/writers.ts";
import { behindTriggers } from "../support/rows.ts";
import { describeOnEachDatabase, describeOnPostgres } from "../support/databases.ts";

const missing = (index) => ({
  code: "corrupt",
  message: expect.stringContaining(`record ${index} is missing, and may`),
});
const bury = async (open) => {
  for (let count = 0; count < 40; count++) await open(`later-${count}`);
};
async function lose(database, index) {
  await database.query(`CREATE TABLE lost AS SELECT * FROM records WHERE "index" = ${index}`);
  await behindTriggers(database, `DELETE FROM records WHERE "index" = $1`, [index]);
}

describeOnEachDatabase("a row that is gone", (fresh) => {
  test("from a chain's end pays no use twice and is in no bundle, until it is put back", async () => {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    await writer.open("work", { uses: 1 });
    for (let count = 0; count < 20; count++) await writer.open(`earlier-${count}`);
    const { index } = await writer.send("work", "first", READ);
    await bury(writer.open);
    await lose(writer.real, index);

    const { send, open, ledger } = await openWriter(location);
    await expect(send("work", "second", READ)).rejects.toMatchObject(missing(index));
    const { size } = ledger.head.tree;
    for (const asked of [{ trajectory: "work" }, { from: "2020-01-01T00:00:00.000Z" }]) {
      await expect(exportBundle(ledger, { asked })).rejects.toMatchObject(missing(index));
    }
    expect(ledger.head.tree.size).toBe(size);
    const { verification } = await makeReport(ledger, { to: "2020-01-01T00:00:00.000Z" });
    expect(verification.failures).toContainEqual(expect.objectContaining({ code: "missing", index }));
    expect((await foldChain(ledger, "work")).damage).toMatchObject({ index });
    expect((await send("later-39", "read", READ)).verdict).toBe("admit");
    expect((await open("new")).verdict).toBe("admit");
    await writer.real.query("INSERT INTO records SELECT * FROM lost");
    expect((await send("work", "second", READ)).failed).toEqual(["capability"]);
  });

  test("does not hand a reader the memory entry before it", async () => {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    const write = async (trajectory, content) => {
      const { state } = await writer.open(trajectory, {
        labels: { ssn: { values: ["900-12-3456"], allow: ["memory"] } },
      });
      return writer.send(trajectory, "write", { type: "memory.write", key: "k", content }, { state });
    };
    await write("older", "nothing");
    const { index } = await write("newer", "900-12-3456");
    await bury(writer.open);
    await writer.send("older", "read", READ);
    await lose(writer.real, index);
    const { send } = await openWriter(location);
    await expect(send("later-39", "recall", { type: "memory.read", key: "k" })).rejects.toMatchObject(missing(index));
  });

  test("is found wherever it lies among the blocks that are counted", async () => {
    const { real } = await openWriter(await founded(await fresh()));
    await real.query(`INSERT INTO records SELECT n, 'c', 'step', 0, NULL, '', '' FROM generate_series(1, 12999) AS n`);
    const damage = new Damage(real);
    expect(await damage.lastMissing(-1, 13_000)).toBeUndefined();
    for (const index of [1, 4095, 4096, 8191, 12_999]) {
      await behindTriggers(real, `DELETE FROM records WHERE "index" = $1`, [index]);
      damage.report(new Map(), index);
      const found = [-1, index - 1, index].map((after) => damage.lastMissing(after, 13_000));
      expect(await Promise.all(found)).toEqual([index, index, undefined]);
    }
  });
});

describeOnPostgres("what background verification finds", (fresh) => {
  const set = (server, change, index) =>
    behindTriggers(server.ledger.database, `UPDATE records SET ${change} WHERE "index" = $1`, [index]);

  test("is refused although it is in memory, while other work goes on, until it is mended", async () => {
    const server = await serveHere(await founded(await fresh()));
    const [run, other] = [await server.openTask(), await server.openTask()];
    const { index } = await run.act(READ);
    await other.act(READ);
    await set(server, "chain = 'elsewhere'", index);
    await eventually(() => expect(server.ledger.damage.altered.has(run.trajectory)).toBe(true));
    await expect(run.act(READ)).rejects.toMatchObject({ status: 500, code: "corrupt" });
    expect(await server.call("/healthz")).toMatchObject({ status: 200, body: { altered: [index] } });
    const asked = { trajectory: run.trajectory };
    await expect(exportBundle(server.ledger, { asked })).rejects.toThrow("filed under another chain");
    expect((await other.act(READ)).verdict).toBe("admit");
    await set(server, `chain = '${run.trajectory}'`, index);
    await eventually(async () => expect((await run.act(READ)).verdict).toBe("admit"));
  });

  test("halts the gate if the ledger could not be opened again", async () => {
    const server = await serveHere(await founded(await fresh()));
    const run = await server.openTask();
    await set(server, "bytes = replace(bytes, 'tests/**', 'other/**')", 0);
    await eventually(async () => expect((await server.call("/healthz")).body.error?.cause).toBe("damage"));
    await expect(run.act(READ)).rejects.toMatchObject({ status: 503, code: "halted" });
    await set(server, "bytes = replace(bytes, 'other/**', 'tests/**')", 0);
    await eventually(async () => expect((await run.act(READ)).verdict).toBe("admit"));
  });
});

describeOnPostgres("a PostgreSQL that is read-only for a moment", (fresh) => {
  test("shows in /healthz with no step sent, and is written to again afterwards", async () => {
    const location = await founded(await fresh());
    const server = await serve(location);
    const run = await server.openTask({ uses: 1 });
    const admin = new pg.Client(location.databaseUrl);
    await admin.connect();
    const name = new URL(location.databaseUrl).pathname.slice(1);
    // Sessions that begin now stay read-only for as long as they live.
    await admin.query(`ALTER DATABASE ${name} SET default_transaction_read_only = on`);
    await admin.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'holdfast' AND datname = '${name}'`,
    );
    await eventually(async () => expect((await server.call("/healthz")).body.error?.message).toContain("read-only"));
    await expect(run.act(READ)).rejects.toMatchObject({ status: 503 });
    expect((await server.call("/livez")).status).toBe(200);

    await admin.query(`ALTER DATABASE ${name} RESET default_transaction_read_only`);
    expect((await run.act(READ)).verdict).toBe("admit");
    expect((await server.call("/healthz")).status).toBe(200);
    // The dashboard's tables are written over the other connections.
    await eventually(async () => expect((await admin.query("SELECT FROM trajectory_summaries")).rowCount).toBe(1));
    await admin.end();
  });
});
