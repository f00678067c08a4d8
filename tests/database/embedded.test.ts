import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { eventually, INSERT, open, startChild } from "./processes.ts";

const COUNT = "SELECT count(*) AS count, max(index) AS last FROM payloads";

describeOnEmbedded("the data folder", (fresh) => {
  test("keeps every acknowledged commit through kill -9, again and again", async () => {
    const location = await fresh();
    let acknowledged = 0;
    for (let round = 0; round < 2; round++) {
      const child = startChild("write", location);
      expect(Number(await child.printed())).toBeGreaterThan(acknowledged);
      await child.printed(40);
      await child.kill();
      acknowledged = Number(child.lines.at(-1));
    }
    const [{ count, last }] = await (await open(location)).query(COUNT);
    expect(last).toBeGreaterThanOrEqual(acknowledged);
    expect(count).toBe(last);
  });

  test("is created again, and private, after a crash during its first start", async () => {
    const dataDir = join((await fresh()).dataDir, "new");
    const child = startChild("idle", { dataDir });
    await eventually(() => expect(existsSync(join(dataDir, "database/PG_VERSION"))).toBe(true));
    await child.kill();
    expect(readdirSync(dataDir)).toContain("database.unfinished");
    const database = await open({ dataDir });
    expect(await database.query(COUNT)).toEqual([{ count: 0, last: null }]);
    expect(readdirSync(dataDir).sort()).toEqual([".gitignore", "database", "lock"]);
    for (const name of ["", "database", "lock"]) expect(statSync(join(dataDir, name)).mode & 0o777).toBe(0o700);
  });

  test("has one holder when several open it at once, however long its path", async () => {
    const { dataDir: parent } = await fresh();
    const dataDir = join(parent, "é ".repeat(60));
    mkdirSync(dataDir);
    renameSync(join(parent, "database"), join(dataDir, "database"));
    const databases = await Promise.all([1, 2, 3].map(() => open({ dataDir })));
    expect(databases.map((database) => database.kind).sort()).toEqual(["embedded", "guest", "guest"]);
    await Promise.all(databases.map((database, index) => database.commit(INSERT, [index, ""])));
    expect(await databases[0].query(COUNT)).toEqual([{ count: 3, last: 2 }]);
  });

  test("passes to a guest when the holder closes, and no call of any guest fails", async () => {
    const location = await fresh();
    const holder = await open(location);
    const [one, other] = [await open(location), await open(location)];
    let [next, stopAt] = [0, Infinity];
    const keep = async (work) => {
      while (next < stopAt) await work(next++);
    };
    const row = (index) => ({ data: { index, trajectory: "", key: 0, body: new Uint8Array() } });
    const working = Promise.all([
      keep((index) => one.commit(INSERT, [index, ""])),
      keep((index) => one.prisma.payload.create(row(index))),
      keep((index) => other.query(INSERT, [index, ""])),
      keep((index) => other.prisma.$transaction((tx) => tx.payload.create(row(index)))),
    ]);
    await eventually(() => expect(next).toBeGreaterThan(40));
    await holder.close();
    stopAt = next + 40;
    await working;
    expect(await one.query(COUNT)).toEqual([{ count: stopAt, last: stopAt - 1 }]);
    expect([one.kind, other.kind].sort()).toEqual(["embedded", "guest"]);
    expect([one.othersMayHaveWritten(), other.othersMayHaveWritten()]).toEqual([true, true]);
  });

  test("passes to a guest when the holder is killed", async () => {
    const location = await fresh();
    const holder = startChild("idle", location);
    expect(await holder.printed()).toBe("embedded");
    const guest = await open(location);
    await guest.commit(INSERT, [1, "before"]);
    await holder.kill();
    await guest.commit(INSERT, [2, "after"]);
    expect([guest.kind, await guest.query(COUNT)]).toEqual(["embedded", [{ count: 2, last: 2 }]]);
  });

  test("undoes the transaction of a guest that is killed", async () => {
    const location = await fresh();
    const holder = await open(location);
    const guest = startChild("transaction", location);
    expect(await guest.printed()).toBe("guest");
    await guest.kill();
    expect(await holder.query(COUNT)).toEqual([{ count: 0, last: null }]);
  });

  test("is checkpointed, vacuumed and analysed as it grows", async () => {
    const database = await open(await fresh());
    const redo = "SELECT redo_lsn::text FROM pg_control_checkpoint()";
    const before = await database.query(redo);
    await database.query(
      "INSERT INTO payloads (index, key, body) SELECT generate_series(1, 90000), 0, repeat('x', 1500)::bytea",
    );
    const rows = "SELECT reltuples FROM pg_class WHERE relname = 'payloads'";
    await eventually(async () => expect((await database.query(rows))[0].reltuples).toBeGreaterThan(80_000));
    expect(await database.query(redo)).not.toEqual(before);
    await database.query("DELETE FROM payloads");
    const size = "SELECT pg_relation_size('payloads') AS size";
    await eventually(async () => expect(await database.query(size)).toEqual([{ size: 0 }]));
  });

  test("is refused, and left alone, when it is damaged", async () => {
    const location = await fresh();
    writeFileSync(join(location.dataDir, "database/global/pg_control"), Buffer.alloc(8192));
    await expect(openDatabase(location)).rejects.toThrow(/cannot start: .*(control|incompatible)/);
    rmSync(join(location.dataDir, "database/PG_VERSION"));
    await expect(openDatabase(location)).rejects.toThrow("no PG_VERSION");
    expect(readdirSync(join(location.dataDir, "database"))).toContain("base");
  });
});
