import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { describeOnEmbedded } from "../support/databases.ts";
import { INSERT, open } from "./processes.ts";

const [SYNCS, FAIL_NEXT_SYNC, DISK_IS_FULL] = [0, 1, 2];
const disk = vi.hoisted(() => new Int32Array(new SharedArrayBuffer(12)));

// The real worker and the real disk, with Node's two calls wrapped so that they can be counted and made to fail.
vi.mock("node:worker_threads", async (original) => {
  const threads = await original();
  const probe = `{
    const fs = require("node:fs"), { disk } = require("node:worker_threads").workerData;
    const { fdatasyncSync, writeSync } = fs;
    const fail = (code) => { throw Object.assign(new Error(code), { code }); };
    fs.fdatasyncSync = (file) => (Atomics.exchange(disk, 1, 0) ? fail("EIO") : fdatasyncSync(file), Atomics.add(disk, 0, 1));
    fs.writeSync = (...args) => (Atomics.load(disk, 2) ? fail("ENOSPC") : writeSync(...args));
  }`;
  class Worker extends threads.Worker {
    constructor(file, options) {
      const start = `import(${JSON.stringify(file)})`;
      super(probe + start, { ...options, eval: true, workerData: { ...options.workerData, disk } });
    }
  }
  return { ...threads, Worker };
});

describeOnEmbedded("the disk", (fresh) => {
  test("is synced before each commit is acknowledged", async () => {
    const database = await open(await fresh());
    for (let index = 0; index < 50; index++) {
      const before = Atomics.load(disk, SYNCS);
      await database.commit(INSERT, [index, ""]);
      expect(Atomics.load(disk, SYNCS)).toBeGreaterThan(before);
    }
  });

  test("failing to sync means no acknowledgement, and the database recovers", async () => {
    const database = await open(await fresh());
    await database.commit(INSERT, [1, "safe"]);
    Atomics.store(disk, FAIL_NEXT_SYNC, 1);
    await expect(database.commit(INSERT, [2, "in doubt"])).rejects.toMatchObject({ code: "unavailable" });
    expect(database.othersMayHaveWritten()).toBe(true);
    await database.commit(INSERT, [3, "safe"]);
    expect(await database.prisma.payload.count({ where: { trajectory: "safe" } })).toBe(2);
  });

  test("being full at the first start is named, and the next start makes the database", async () => {
    const location = { dataDir: join((await fresh()).dataDir, "new") };
    Atomics.store(disk, DISK_IS_FULL, 1);
    try {
      await expect(open(location)).rejects.toThrow("cannot start: no space left on device.");
    } finally {
      Atomics.store(disk, DISK_IS_FULL, 0);
    }
    await (await open(location)).commit(INSERT, [1, "safe"]);
  });

  test("being full means no acknowledgement until there is room again", async () => {
    const database = await open(await fresh());
    await database.commit(INSERT, [1, "safe"]);
    Atomics.store(disk, DISK_IS_FULL, 1);
    try {
      await expect(database.commit(INSERT, [2, "lost"])).rejects.toMatchObject({ code: "unavailable" });
      await expect(database.commit(INSERT, [3, "lost"])).rejects.toThrow(/space/i);
    } finally {
      Atomics.store(disk, DISK_IS_FULL, 0);
    }
    await database.commit(INSERT, [4, "safe"]);
    expect(await database.query("SELECT trajectory AS body FROM payloads")).toEqual([
      { body: "safe" },
      { body: "safe" },
    ]);
  });
});
