import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { toHex } from "../../lib/core/crypto/encoding.ts";
import { CompactRange, leafHash } from "../../lib/core/crypto/merkle.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { eventOf, signedBatch } from "../support/ledger.ts";
import { READ, startLoad } from "./load.ts";
import { expectIntact, founded, spawnServer } from "./servers.ts";

const WRITE = { type: "file.write", path: "a.txt", content: "x" };
const tally = (values) => values.reduce((counts, value) => ({ ...counts, [value]: (counts[value] ?? 0) + 1 }), {});

describeOnPostgres("three servers on one database, under load", (fresh) => {
  let servers, ledger;
  let turn = 0;
  const next = () => servers[turn++ % 3];
  beforeAll(async () => {
    const location = await founded(await fresh());
    // Each has its own folder, and shares only the key.
    const replica = async () => {
      const { dataDir } = await fresh();
      cpSync(join(location.dataDir, "gate.key"), join(dataDir, "gate.key"));
      return spawnServer({ ...location, dataDir });
    };
    servers = await Promise.all([replica(), replica(), replica()]);
    ledger = await openLedger(location);
  });
  afterAll(() => Promise.all([ledger.close(), ...servers.map((server) => server.end())]));

  /** `scene` runs while others keep all three busy. `act` sends a step to the next server, or the one given. */
  const underLoad = (name, scene) =>
    test(name, async () => {
      const load = startLoad(next, 4);
      await load.more(10);
      await scene(async (step, server = next()) => {
        const { status, body } = await server.call("/api/v1/actions", step);
        expect([status, body.error]).toEqual([200, undefined]);
        load.acknowledged.push(body);
        return body;
      });
      await expectIntact(ledger, await load.stop());
    });
  const atOnce = (send) => Promise.all(Array.from({ length: 9 }, send));

  test("make one ledger, and every checkpoint covers what any of them has acknowledged", async () => {
    const load = startLoad(next, 16);
    const checkpoints = [];
    while (checkpoints.length < 15) {
      await load.more(30);
      const highest = Math.max(...load.acknowledged.map(({ index }) => index));
      checkpoints.push(parseCheckpoint((await next().call("/checkpoint")).body));
      expect(checkpoints.at(-1).size).toBeGreaterThan(highest);
    }
    const acknowledged = await load.stop();
    await expectIntact(ledger, acknowledged);
    expect([ledger.head.tree.size, load.refusals]).toEqual([acknowledged.length + 1, 0]);
    const tree = new CompactRange();
    const rows = await ledger.store.rows({ to: ledger.head.tree.size });
    const roots = rows.map(({ bytes }) => (tree.append(leafHash(bytes)), toHex(tree.root())));
    for (const { size, root } of checkpoints) expect(toHex(root)).toBe(roots[size - 1]);
  });

  underLoad("spend a use and a budget once, and record a repeated step once", async (act) => {
    const limited = await next().openTask({ uses: 1 });
    const uses = await atOnce(() => act(limited.stepOf(READ)));
    expect(tally(uses.map(({ verdict }) => verdict))).toEqual({ admit: 1, block: 8 });

    const run = await next().openTask({ labels: { ssn: { values: ["900-12-3456"], allow: ["user"], budget: 1 } } });
    const told = await atOnce(() => act(run.stepOf({ type: "message", to: "user", content: "900-12-3456" })));
    expect(tally(told.map(({ verdict }) => verdict))).toEqual({ admit: 1, redact: 8 });

    const step = run.stepOf(WRITE);
    const repeats = await atOnce(() => act(step));
    expect(repeats).toEqual(Array(9).fill(repeats[0]));
  });

  underLoad("spend a receipt and an exception once, and count one person's votes once", async (act) => {
    const run = await next().openTask();
    const { receipt } = await act(run.stepOf(WRITE));
    const redeemed = await atOnce(() => next().call("/api/v1/receipts/redeem", { receipt, action: WRITE }));
    expect(tally(redeemed.map(({ status }) => status))).toEqual({ 200: 1, 409: 8 });

    const migrate = { ...WRITE, path: "migrations/1.sql" };
    const [exception, ...others] = new Set((await atOnce(() => act(run.stepOf(migrate)))).map(({ motion }) => motion));
    expect(others).toEqual([]);
    const { body: motion } = await next().call(`/api/v1/motions/${exception}`);
    expect((await next().vote("ben", motion)).body.status).toBe("ratified");
    const excepted = await atOnce(() => act(run.stepOf(migrate, { exception })));
    expect(tally(excepted.map(({ verdict }) => verdict))).toEqual({ admit: 1, escalate: 8 });

    const { body: amendment } = await next().propose({ kind: "amendment", patch: { name: "renamed" } });
    const votes = await atOnce(() => next().vote("ben", amendment));
    expect(tally(votes.map(({ body }) => body.status ?? body.error.code))).toEqual({ open: 1, already_voted: 8 });
    expect((await next().vote("cy", amendment)).body.status).toBe("ratified");
    for (const server of servers) expect((await server.call("/api/v1/policy")).body.policy.name).toBe("renamed");
  });

  underLoad("keep one of two signed histories, and read each other's memory", async (act) => {
    const history = (_, place) => {
      const events = [eventOf("task", { type: "task", goal: `Story ${place}.` })];
      return next().call("/api/v1/events", signedBatch({ agent: "planner", trajectory: "forked", events }), null);
    };
    expect(tally((await atOnce(history)).map(({ body }) => body.error?.code ?? "kept"))).toEqual({ kept: 1, fork: 8 });

    for (const word of ["swordfish", "marmalade", "tangerine"]) {
      const writer = await next().openTask({ labels: { [word]: { values: [word], allow: ["memory"] } } });
      const reader = await next().openTask();
      await act(writer.stepOf({ type: "memory.write", key: "note", content: word }));
      await act(reader.stepOf({ type: "memory.read", key: "note" }));
      const { content } = await act(reader.stepOf({ type: "message", to: "user", content: `It is ${word}.` }));
      expect(content).toBe(`It is [redacted:${word}].`);
    }
  });

  underLoad("honour a stop made on another from the moment it is acknowledged", async (act) => {
    for (const stopper of servers) {
      const run = await stopper.openTask();
      const admitted = await Promise.all(servers.map((server) => act(run.stepOf(WRITE), server)));
      expect(admitted.map(({ verdict }) => verdict)).toEqual(["admit", "admit", "admit"]);
      const target = { trajectory: run.trajectory, grant: "task" };
      const { body: motion } = await next().propose({ kind: "revocation", target });
      expect((await stopper.vote("ben", motion)).body.status).toBe("open");
      const after = servers.map(async (server, place) => {
        const redemption = server.call("/api/v1/receipts/redeem", { receipt: admitted[place].receipt, action: WRITE });
        return [(await act(run.stepOf(WRITE), server)).failed, (await redemption).status];
      });
      expect(await Promise.all(after)).toEqual(Array(3).fill([["capability"], 409]));
    }
  });
});
