import { afterAll, beforeAll, expect, it } from "vitest";
import { Holdfast } from "../../lib/sdk/index.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, startTestServer, tokenOf } from "../support/ledger.ts";
import { verifyLines } from "../support/verify.ts";
import { standIn, stepsOf } from "./support.ts";

const task = { type: "task", goal: "Work.", labels: { ssn: { values: ["900-12-3456"] } } };
const write = (path) => ({ type: "file.write", path });
const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });
const caught = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const halted = {
  status: 503,
  headers: { "retry-after": "1" },
  body: { error: { code: "halted", message: "The ledger has gone back." } },
};

describeOnEmbedded("the SDK's event log", (fresh) => {
  let server;
  beforeAll(async () => (server = await startTestServer(await fresh())));
  afterAll(() => server.close());
  const logOf = (trajectory, { agent = "planner", signer = "planner", ...options } = {}) =>
    new Holdfast({ url: server.url, ...options }).events({ agent, trajectory, privateKey: PEMS[signer] });
  const idsOn = async (trajectory, gate = server) => (await stepsOf(gate, trajectory)).map(({ id }) => id);
  const forksOn = async (chain) =>
    (await server.ledger.store.chain(chain, server.ledger.head.tree.size)).filter(
      ({ record }) => record.kind === "fork",
    );

  it("splits a long chain into batches, and survives a lost answer", async () => {
    const sizes = [];
    const url = await standIn(server.url, async ({ body, forward }) => {
      const answer = await forward();
      return answer.status === 200 && sizes.push(body.events.length) === 1 ? "drop" : answer;
    });
    const log = logOf("long", { url, timeout: "2m" });
    const ids = [log.add(task), ...Array.from({ length: 1004 }, (_, n) => log.add(write(`f${n}`)))];
    const [first, second] = await Promise.all([log.flush(), log.flush()]);
    expect([first.map(({ id }) => id), second, sizes]).toEqual([ids, [], [1000, 1000, 5]]);
    expect(await idsOn("long")).toEqual(ids);
  });

  it.each([
    ["a missing field", [{ type: "file.write" }], /action\.path is missing/],
    ["an unknown type", [{ type: "file wipe" }], /must be/],
    ["too deep a value", [{ type: "tool", name: "t", args: nested(200) }], /deep/],
    ["a labelled name", [{ type: "memory.write", key: "900-12-3456", content: "" }], /label/],
    ["a grant that is no id", [write("a"), { grant: "not an id" }], /grant/],
  ])("records the events around one with %s, and says which was refused", async (name, bad, reason) => {
    const trajectory = name.replaceAll(" ", "-");
    const log = logOf(trajectory);
    const ids = [log.add(task), log.add(write("a")), log.add(write("b"))];
    const id = log.add(...bad);
    ids.push(log.add(write("c")), log.add(write("d")));
    const error = await caught(log.flush());
    expect(error.code).toBe("invalid");
    expect(error.message).toContain(id);
    expect(error.details.refused).toEqual([{ id, code: "invalid", message: expect.stringMatching(reason) }]);
    expect(error.details.decisions.map(({ id }) => id)).toEqual(ids);
    expect(await idsOn(trajectory)).toEqual(ids);
    ids.push(log.add(write("e")));
    expect((await log.flush()).map(({ id }) => id)).toEqual(ids);
  });

  it("refuses what rests on a refused delegation, without waiting for it", async () => {
    const log = logOf("no-grant", { timeout: "1h" });
    const ids = [log.add(task)];
    const grant = log.add({ type: "delegate", to: "not an id" });
    const below = log.add(write("a"), { grant });
    ids.push(log.add(write("b")));
    expect((await caught(log.flush())).details.refused.map(({ id }) => id)).toEqual([grant, below]);
    expect(await idsOn("no-grant")).toEqual(ids);
  });

  it("keeps its events until a refused task with labels is replaced, so that their values are masked", async () => {
    const log = logOf("no-task", { timeout: "1h" });
    const refused = log.add({ ...task, scope: { write: ["*.{md,txt}"] } });
    const kept = log.add(write("900-12-3456.md"));
    expect((await caught(log.flush())).details.refused).toMatchObject([
      { id: refused, code: "invalid" },
      { id: kept, code: "not_yet" },
    ]);
    expect((await caught(log.flush())).message).toContain(`a task in place of ${refused}`);
    expect(await idsOn("no-task")).toEqual([]);
    const mended = log.add(task);
    expect((await log.flush()).map(({ id }) => id)).toEqual([mended, kept]);
    expect(JSON.stringify(await stepsOf(server, "no-task"))).not.toContain("900-12-3456");
  });

  it("drops no event for a fault of the whole log", async () => {
    for (const [log, code] of [
      [logOf("not an id"), "invalid"],
      [logOf("wrong-key", { signer: "worker" }), "bad_signature"],
    ]) {
      log.add(task);
      for (const _ of [1, 2]) expect((await caught(log.flush())).code).toBe(code);
    }
  });

  it("waits for a delegation that arrives later", async () => {
    const planner = logOf("late");
    planner.add(task);
    const grant = planner.add({ type: "delegate", to: "helper" });
    const codes = [];
    const url = await standIn(server.url, async ({ forward }) => {
      const answer = await forward();
      codes.push(answer.body.error?.code);
      await planner.flush();
      return answer;
    });
    const helper = logOf("late", { agent: "helper", url });
    helper.add(write("a"), { grant });
    expect(await helper.flush()).toMatchObject([{ verdict: "admit" }]);
    expect(codes).toEqual(["not_yet", "gap", undefined]);
  });

  it("lets others pass an event whose grant is overdue, and keeps it with its result", async () => {
    const [planner, worker] = [
      logOf("overdue"),
      logOf("overdue", { agent: "worker", signer: "worker", timeout: "2s" }),
    ];
    const ids = [planner.add(task), planner.add({ type: "delegate", to: "worker" })];
    await planner.flush();
    const grant = planner.add({ type: "delegate", to: "worker" });
    ids.push(worker.add(write("a")));
    const late = worker.add(write("b"), { grant });
    const result = worker.add({ type: "result", of: late, ok: true });
    ids.push(worker.add(write("c")));
    const error = await caught(worker.flush());
    expect([error.code, error.details.refused.map(({ id }) => id)]).toEqual(["not_yet", [late, result]]);
    expect(await idsOn("overdue")).toEqual(ids);
    await planner.flush();
    expect((await worker.flush()).map(({ verdict }) => verdict)).toEqual(Array(4).fill("admit"));
    expect(await idsOn("overdue")).toEqual([...ids, grant, late, result]);
  });

  it("sends nothing ahead of an agent's only grant", async () => {
    const [planner, worker] = [logOf("only"), logOf("only", { agent: "worker", signer: "worker", timeout: "2s" })];
    planner.add(task);
    worker.add(write("a"), { grant: planner.add({ type: "delegate", to: "worker" }) });
    worker.add(write("b"));
    expect((await caught(worker.flush())).details.refused).toHaveLength(2);
    await planner.flush();
    expect(await worker.flush()).toMatchObject([{ verdict: "admit" }, { verdict: "admit" }]);
  });

  it("carries the chain on after a restart", async () => {
    const ids = [];
    for (const action of [task, write("a"), write("b")]) {
      const log = logOf("restart");
      ids.push(log.add(action));
      expect(await log.flush()).toMatchObject([{ verdict: "admit" }]);
    }
    expect([await idsOn("restart"), await forksOn("restart")]).toEqual([ids, []]);
  });

  it("throws on a second history, which is recorded", async () => {
    const [one, other] = [logOf("fork"), logOf("fork")];
    one.add(task);
    await one.flush();
    other.add(write("a"));
    await other.flush();
    one.add(write("b"));
    expect((await caught(one.flush())).code).toBe("fork");
    expect(await forksOn("fork")).toHaveLength(1);
  });

  it.each([
    ["its own", 0],
    ["an earlier process's", 1],
  ])("sends its events again when the gate has lost %s", async (_, earlier) => {
    const trajectory = `gap-${earlier}`;
    const restored = await startTestServer(await fresh());
    let target = server.url;
    const [before, log] = [
      logOf(trajectory),
      logOf(trajectory, { url: await standIn(server.url, ({ forward }) => forward(target)) }),
    ];
    if (earlier) before.add(write("lost"));
    await before.flush();
    const first = log.add(task);
    await log.flush();
    target = restored.url;
    const id = log.add(write("a"));
    try {
      expect(await log.flush()).toMatchObject([{ id, verdict: "admit" }]);
      expect(await idsOn(trajectory, restored)).toEqual([first, id]);
    } finally {
      await restored.close();
    }
  });

  it("keeps its events through a halt, and passes on the gate's reason", async () => {
    let refusals = 0;
    const url = await standIn(server.url, ({ forward }) => (refusals-- > 0 ? halted : forward()));
    const log = logOf("halt", { url, timeout: "2s" });
    const ids = [log.add(task)];
    await log.flush();
    refusals = Infinity;
    ids.push(log.add(write("a")), log.add(write("b")));
    expect(await caught(log.flush())).toMatchObject(halted.body.error);
    // A step does not wait for people to end the halt.
    const asked = new Holdfast({ url, token: tokenOf("planner"), timeout: "1h" }).openTask({ goal: "Work." });
    expect(await caught(asked)).toMatchObject(halted.body.error);
    refusals = 1;
    await log.flush();
    expect(await idsOn("halt")).toEqual(ids);
  });

  it("leaves a ledger that verifies", async () => {
    const { lines } = await readBundle(server.ledger, { content: true });
    const { failures, checked } = await verifyLines(lines, { key: verifierKeyOf(server.ledger.head.governance) });
    expect([failures, checked.eventSignatures > 0]).toEqual([[], true]);
  });
});
