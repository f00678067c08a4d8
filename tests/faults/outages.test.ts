import { expect, test, vi } from "vitest";
import { describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { READ, startLoad } from "./load.ts";
import { startRelay } from "./relay.ts";
import { eventually, expectIntact, expectIntactAt, founded, serve, serveHere } from "./servers.ts";

const diskIsFull = vi.hoisted(() => new Int32Array(new SharedArrayBuffer(4)));

// The real embedded database, whose writes fail on demand as they do on a full disk.
vi.mock("node:worker_threads", async (original) => {
  const threads = await original();
  const failing = `{
    const files = require("node:fs"), write = files.writeSync;
    const { diskIsFull } = require("node:worker_threads").workerData;
    files.writeSync = (...given) => {
      if (Atomics.load(diskIsFull, 0)) throw Object.assign(new Error("ENOSPC"), { code: "ENOSPC" });
      return write(...given);
    };
  }`;
  function Worker(file, { workerData, ...options }) {
    const start = `${failing} import(${JSON.stringify(file)})`;
    return new threads.Worker(start, { ...options, eval: true, workerData: { ...workerData, diskIsFull } });
  }
  return { ...threads, Worker };
});

async function expectClosedGate(server, run) {
  const { status, headers, body } = await server.call("/api/v1/actions", run.stepOf(READ));
  expect([status, headers.get("retry-after"), Object.keys(body)]).toEqual([503, "1", ["error"]]);
}

describeOnEmbedded("a full disk", (fresh) => {
  test("closes the gate, which opens again by itself and has lost nothing", async () => {
    const server = await serveHere(await founded(await fresh()));
    const run = await server.openTask({ uses: 1 });
    const load = startLoad(() => server);
    await load.more(50);
    Atomics.store(diskIsFull, 0, 1);
    try {
      await expectClosedGate(server, run);
    } finally {
      Atomics.store(diskIsFull, 0, 0);
    }
    await load.more(50);
    expect((await run.act(READ)).verdict).toBe("admit");
    await expectIntact(server.ledger, await load.stop());
  });
});

describeOnPostgres("a server whose database fails", (fresh, postgres) => {
  test("admits nothing while it is down or crashed, and recovers by itself", async () => {
    const location = await founded(await fresh());
    const server = await serve(location);
    const run = await server.openTask();
    const load = startLoad(() => server);
    for (const mode of ["fast", "immediate", "immediate"]) {
      await load.more(50);
      await (await postgres()).stop(mode);
      await expectClosedGate(server, run);
      expect((await server.call("/healthz")).status).toBe(503);
      await (await postgres()).start();
    }
    await load.more(50);
    expect((await server.call("/healthz")).status).toBe(200);
    await expectIntactAt(location, await load.stop());
  });

  test("admits nothing while writes fail and reads work, and spends nothing", async () => {
    const server = await serveHere(await founded(await fresh()));
    const { database } = server.ledger;
    const run = await server.openTask({ uses: 1 });
    const load = startLoad(() => server);
    await load.more(50);
    await database.query(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN RAISE EXCEPTION USING ERRCODE = 'disk_full'; END $$`);
    await database.query("CREATE TRIGGER no_room AFTER INSERT ON payloads EXECUTE FUNCTION no_room()");
    const { size } = (await server.ledger.currentHead()).tree;
    await expectClosedGate(server, run);
    await eventually(() => expect(load.refusals).toBeGreaterThan(20));
    expect((await server.ledger.currentHead()).tree.size).toBe(size);
    await database.query("DROP FUNCTION no_room CASCADE");
    await load.more(50);
    expect((await run.act(READ)).verdict).toBe("admit");
    await expectIntact(server.ledger, await load.stop());
  });

  test("loses nothing and records nothing twice when a commit's answer is lost, or the commit lands late", async () => {
    const location = await founded(await fresh());
    const relay = await startRelay(location.databaseUrl);
    const server = await serve({ ...location, databaseUrl: relay.databaseUrl });
    const [found, late] = [await server.openTask(), await server.openTask({ uses: 1 })];

    const dropAnswer = () => relay.holdCommit().then(({ deliver, drop }) => deliver().then(drop));
    const [, decision] = await Promise.all([dropAnswer(), found.act(READ)]);
    const holding = relay.holdCommit().then((held) => (held.drop(), held));
    await expectClosedGate(server, late);
    await (await holding).deliver();
    expect((await late.act(READ)).failed).toEqual(["capability"]);
    const again = await late.act(READ, { id: "s2" });
    expect(again.verdict).toBe("admit");

    const load = startLoad(() => server);
    for (let round = 0; round < 5; round++) {
      await dropAnswer();
      const { deliver, drop } = await relay.holdCommit();
      drop();
      await load.more(5 * round);
      await deliver();
    }
    await load.more(20);
    await expectIntactAt(location, [decision, again, ...(await load.stop())]);
  });
});
