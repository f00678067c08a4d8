import { afterAll, beforeAll, expect, it } from "vitest";
import { openToken } from "../../lib/gate/tokens.ts";
import { listAgents, readArrivals } from "../../lib/services/agents/list-agents.ts";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { policyInForce } from "../../lib/services/policy/read-policy.ts";
import { readAgent } from "../../lib/services/agents/read-agent.ts";
import { reinstateAgent } from "../../components/authority/changes.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { eventOf, signedBatch, startTestServer } from "../support/ledger.ts";

const deleteTest = { type: "file.delete", path: "tests/a.py" };

describeOnEachDatabase("what the authority's pages read", (fresh) => {
  let server, ledger;
  beforeAll(async () => ({ ledger } = server = await startTestServer(await fresh())));
  afterAll(() => server.close());
  const grantsOf = async (agent) => (await readAgent(ledger, agent)).live.grants;

  it("names the first trajectory once there is one", async () => {
    expect(await readArrivals(ledger)).toEqual({ count: 0 });
    for (const trajectory of ["zebra", "apple"])
      await (await server.openTask({}, { trajectory })).act({ type: "finish", ok: true });
    expect(await readArrivals(ledger)).toMatchObject({ count: 2, first: "zebra", latest: { id: "apple" } });
  });

  it("gives each rule a token that verifies, and its count", async () => {
    await (await server.openTask()).act(deleteTest);
    const { rules, gateKey } = await policyInForce(ledger);
    expect(rules.map(({ id, fired }) => [id, fired?.count])).toEqual([
      ["keep-tests", 1],
      ["migrations", undefined],
    ]);
    expect(openToken("rule", rules[0].token, [gateKey])).toMatchObject({ rule: "keep-tests", version: 1 });
  });

  it("lists a grant from before its first use until it is spent or stopped", async () => {
    const run = await server.openTask({ expires: "1h" });
    await run.act({ type: "delegate", to: "worker", uses: 1 }, { id: "once" });
    expect(await grantsOf("worker")).toMatchObject([
      { id: "once", from: "planner", usesLeft: 1, expires: expect.any(String) },
    ]);
    await run.act({ type: "file.read", path: "a" }, { agent: "worker", as: "worker" });
    expect(await grantsOf("worker")).toEqual([]);
    await run.act({ type: "delegate", to: "worker" }, { id: "again" });
    expect(await grantsOf("worker")).toHaveLength(1);
    await server.ratify({ kind: "revocation", target: { trajectory: run.trajectory, grant: "task" } });
    expect(await grantsOf("worker")).toEqual([]);
  });

  it("shows what enforcing would have stopped, an unlisted delegate's steps included", async () => {
    const run = await server.openTask({}, { agent: "trial" });
    for (const action of [deleteTest, deleteTest, { type: "delegate", to: "helper" }]) await run.act(action);
    await run.act({ type: "file.write", path: "migrations/1.sql" }, { agent: "helper" });
    const { trial, isOnlyObserved } = await readAgent(ledger, "trial");
    expect([isOnlyObserved, trial.bypassesGate]).toEqual([true, false]);
    expect(trial.verdicts).toEqual({ admit: 2, redact: 0, escalate: 1, block: 2 });
    expect(trial.causes.map(({ count, latest }) => [count, latest.agent])).toEqual([
      [2, "trial"],
      [1, "helper"],
    ]);
    expect((await listAgents(ledger)).agents.map(({ id, listing }) => [id, Boolean(listing)])).toContainEqual([
      "helper",
      false,
    ]);
  });

  it("counts signed events and forks", async () => {
    const send = (goal) => {
      const events = [eventOf("task", { type: "task", goal })];
      return server.call("/api/v1/events", signedBatch({ agent: "planner", trajectory: "signed", events }), null);
    };
    expect([(await send("One.")).status, (await send("Other.")).status]).toEqual([200, 409]);
    expect(await readAgent(ledger, "planner")).toMatchObject({
      signedEvents: 1,
      forks: [{ trajectory: "signed", from: 0 }],
    });
  });

  it("follows an agent from suspended to revoked and back", async () => {
    const state = async () => (await readAgent(ledger, "worker")).state;
    const { body: motion } = await server.propose({ kind: "revocation", target: { agent: "worker" } });
    expect(await state()).toEqual({ status: "active" });
    await server.vote("ben", motion);
    expect(await state()).toEqual({ status: "suspended", stops: [motion.id] });
    await server.vote("cy", motion);
    expect(await state()).toEqual({ status: "revoked", motion: motion.id });
    await server.ratify(reinstateAgent("worker"));
    expect(await state()).toEqual({ status: "active" });
  });

  it("pages through the history, with who ratified each version", async () => {
    for (let n = 0; n < 9; n++) await server.ratify({ kind: "amendment", patch: { name: `name-${n}` } });
    const { versions, next } = await policyHistory(ledger);
    expect(versions[0]).toMatchObject({
      version: 11,
      proposer: { agent: "planner" },
      ratifiedBy: [{ id: "ben" }, { id: "cy" }],
    });
    expect(versions[0].diff[0].lines).toContainEqual(expect.objectContaining({ kind: "added", text: "name: name-8" }));
    expect(await policyHistory(ledger, next)).toMatchObject({ versions: [{ version: 1 }], next: undefined });
  });

  it.each(["constructor", "__proto__", "a\0b"])("finds no agent %j", async (id) => {
    await expect(readAgent(ledger, id)).rejects.toMatchObject({ code: "not_found" });
  });
});
