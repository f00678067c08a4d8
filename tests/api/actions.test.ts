import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { openCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { stateDigest } from "../../lib/core/transitions/seal.ts";
import { openToken } from "../../lib/gate/tokens.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { startTestServer } from "../support/ledger.ts";

const write = (path) => ({ type: "file.write", path });
const tell = (content, to = "user") => ({ type: "message", to, content });

describeOnEachDatabase("the gate over HTTP", (fresh) => {
  let server;
  beforeAll(async () => (server = await startTestServer(await fresh())));
  afterAll(() => server.close());
  const send = (step, agent) => server.call("/api/v1/actions", step, agent);
  const redeem = (receipt, action) => server.call("/api/v1/receipts/redeem", { receipt, action }, "worker");
  const admitted = (decisions) => decisions.filter(({ verdict }) => verdict === "admit").length;
  const many = (make) => Promise.all(Array.from({ length: 20 }, (_, n) => make(n)));

  it("covers an acknowledged step with the checkpoint", async () => {
    const { opened } = await server.openTask();
    const key = readFileSync(join(server.location.dataDir, "verifier.key"), "utf8").trim();
    const { body } = await server.call("/checkpoint", undefined, null);
    expect(openCheckpoint(body, [key]).size).toBe(opened.index + 1);
  });

  it("gives a step sent again the same answer, whatever its state, and refuses another under its id", async () => {
    const run = await server.openTask();
    const step = run.stepOf(tell("Use sk-EXAMPLEEXAMPLEEXAMPLE00 now."));
    const answers = await many((n) =>
      send(step).then((first) => (n % 2 ? first : send({ ...step, state: undefined }))),
    );
    expect(answers[0].body).toMatchObject({ verdict: "redact", content: "Use [redacted:api-key] now." });
    for (const { body } of answers) expect(body).toEqual(answers[0].body);
    expect(server.ledger.head.tree.size).toBe(answers[0].body.index + 1);
    expect((await send({ ...step, action: tell("Other.") })).status).toBe(409);
  });

  it.each([
    ["no token", (step) => [step, null], 401],
    ["an unknown token", (step) => [step, "nobody"], 401],
    ["another agent's token", (step) => [step, "worker"], 403],
    ["an agent that nobody delegated to", (step) => [{ ...step, agent: "ghost" }], 403],
    ["an unknown field", (step) => [{ ...step, extra: 1 }], 400],
    ["a duplicate key", (step) => [JSON.stringify(step).replace("{", '{"id":"x",')], 400],
    ["a lone surrogate", (step) => [{ ...step, action: tell("\ud83d") }], 400],
    ["bytes that are not UTF-8", () => [new Uint8Array([0x22, 0xff, 0x22])], 400],
    ["deep nesting", () => ["[".repeat(100_000)], 400],
    ["more than 8 MiB", (step) => [{ ...step, action: tell("x".repeat(8 * 1024 * 1024)) }], 413],
  ])("refuses %s", async (_, make, status) => {
    const run = await server.openTask();
    const answer = await send(...make(run.stepOf(write("a"))));
    expect(answer).toMatchObject({
      status,
      body: { error: { code: expect.any(String), message: expect.any(String) } },
    });
    expect(server.ledger.head.tree.size).toBe(run.opened.index + 1);
  });

  it("stores NUL in content and in a memory key", async () => {
    const run = await server.openTask();
    expect((await run.act({ type: "memory.write", key: "a\0b", content: "c\0d" })).verdict).toBe("admit");
  });

  it("spends a use, a budget and a receipt once under a race", async () => {
    const run = await server.openTask({ labels: { pay: { values: [84500], allow: ["user"], budget: 1 } } });
    await run.act({ type: "delegate", to: "once", uses: 1 });
    expect(admitted(await many(() => run.act(write("a"), { agent: "once" })))).toBe(1);
    expect(admitted(await many(() => run.act(tell("84,500"))))).toBe(1);
    const { receipt } = await run.act(write("a"));
    expect((await redeem(receipt, write("b"))).status).toBe(409);
    expect((await many(() => redeem(receipt, write("a")))).filter(({ status }) => status === 200)).toHaveLength(1);
  });

  it("redeems a redacted step only as redacted, and gives a blocked one no receipt", async () => {
    const run = await server.openTask();
    const action = tell("sk-EXAMPLEEXAMPLEEXAMPLE00");
    const { receipt, content } = await run.act(action);
    expect((await redeem(receipt, action)).status).toBe(409);
    expect((await redeem(receipt.replace("~s2~", "~task~"), action)).status).toBe(409);
    expect((await redeem(receipt, tell(content))).status).toBe(200);
    expect((await run.act({ type: "file.delete", path: "tests/a" })).receipt).toBeUndefined();
  });

  it("refuses a receipt whose grant was revoked", async () => {
    const run = await server.openTask();
    const { receipt } = await run.act(write("a"));
    await server.ratify({ kind: "revocation", target: { trajectory: run.trajectory, grant: "task" } });
    expect((await redeem(receipt, write("a"))).body.error.message).toMatch(/revoked/);
  });

  it("makes a token stale when the rules change, and not when people do", async () => {
    const run = await server.openTask();
    const other = await server.openTask();
    expect((await run.act(write("a"), { state: other.state })).failed).toEqual(["fresh"]);
    await server.ratify({ kind: "amendment", patch: { people: { kai: { access: "viewer" } } } });
    const { verdict, receipt } = await run.act(write("a"));
    expect(verdict).toBe("admit");

    const rule = { text: "Docs are frozen.", forbid: 'touches(effect.write, "docs/**")' };
    await server.ratify({ kind: "amendment", patch: { rules: { docs: rule } } });
    const changes = [{ section: "rules", name: "docs", change: "added", value: rule }];
    expect(await run.act(write("a"))).toMatchObject({
      verdict: "block",
      failed: ["fresh"],
      drift: ["memory"],
      changes,
    });
    expect(await run.act(write("docs/a"))).toMatchObject({ failed: ["rules"], rules: ["docs"] });
    expect(await other.act({ type: "file.read", path: "a" })).toMatchObject({ verdict: "admit", changes });
    expect((await redeem(receipt, write("a"))).body.error.message).toMatch(/rules have changed/);
  });

  it("keeps a trajectory's token until the rules change, and names the step that first met them", async () => {
    const run = await server.openTask();
    const [first, second] = [await run.act(write("a")), await run.act(write("b"))];
    await server.ratify({ kind: "amendment", patch: { rules: { later: { text: "Never.", forbid: "false" } } } });
    const [stale, again] = [await run.act(write("c")), await run.act(write("c"))];
    expect([second.state, again.state]).toEqual([first.state, stale.state]);
    const { ledger } = server;
    const { record } = await ledger.store.record(stale.index);
    expect(openToken("state", stale.state, [ledger.head.governance.gateKey])).toEqual({
      ledger: ledger.head.governance.ledger,
      trajectory: record.chain,
      rules: record.version,
      digest: stateDigest(record),
    });
    expect((await run.act(write("d"), { state: first.state })).failed).toEqual(["fresh"]);
    const forged = `${stale.state.split(".")[0]}.${first.state.split(".")[1]}`;
    expect((await run.act(write("d"), { state: forged })).failed).toEqual(["fresh"]);
    await server.ratify({ kind: "amendment", patch: { rules: { later: null } } });
  });

  it("signs a token for each rule", async () => {
    const { body } = await server.call("/api/v1/policy");
    const keys = [server.ledger.head.governance.gateKey];
    const { text, forbid } = body.policy.rules["keep-tests"];
    expect(openToken("rule", body.ruleTokens["keep-tests"], keys)).toMatchObject({
      rule: "keep-tests",
      text: sha256Hex(text),
      forbid,
      version: 1,
    });
    expect(openToken("state", body.ruleTokens["keep-tests"], keys)).toBeUndefined();
  });

  it("admits an excepted action once, and only that action", async () => {
    const run = await server.openTask();
    const { motion: id } = await run.act(write("migrations/1.sql"));
    expect((await run.act(write("migrations/1.sql"), { exception: id })).motion).toBe(id);
    const { body: motion } = await server.call(`/api/v1/motions/${id}`);
    expect((await server.vote("ada", motion)).body).toMatchObject({ kind: "exception", status: "ratified", needed: 1 });
    expect((await run.act(write("migrations/2.sql"), { exception: id })).verdict).toBe("escalate");
    expect((await run.act(write("migrations/1.sql"), { exception: id, evidence: ["none"] })).verdict).toBe("block");
    expect(admitted(await many(() => run.act(write("migrations/1.sql"), { exception: id })))).toBe(1);
  });

  it("holds up no agent on a trial run", async () => {
    const run = await server.openTask({}, { agent: "trial" });
    const decision = await run.act(write("migrations/1.sql"), { state: undefined });
    expect(decision).toMatchObject({ verdict: "escalate", enforced: false, failed: ["rules"] });
    expect(decision.motion).toBeUndefined();
  });

  it("carries a task's labels, and its state, through memory and across a restart", async () => {
    const labels = { ssn: { values: ["900-12-3456"], allow: ["memory"] } };
    const writer = await server.openTask({ labels, uses: 2 });
    await writer.act({ type: "memory.write", key: "patient", content: "Hers is 900-12-3456." });
    const reader = await server.openTask();
    await reader.act({ type: "memory.read", key: "patient" });

    await server.close();
    server = await startTestServer(server.location, null);
    const leak = (run) => send(run.stepOf(tell("It is 900123456."))).then(({ body }) => body);
    expect(await leak(reader)).toMatchObject({ failed: ["flow"], content: "It is [redacted:ssn]." });
    expect((await leak(writer)).failed).toEqual(["flow"]);
    expect((await leak(writer)).failed).toEqual(["capability", "flow"]);
  });

  it("answers others while a 5 MB message is being matched", async () => {
    const large = await server.openTask({ labels: { ssn: { values: ["900-12-3456"] } } });
    const small = await server.openTask();
    const content = `${"Room 12 is free on 3 May, as agreed. ".repeat(140_000)}900 12 3456`;
    let isDone = false;
    let answered = 0;
    const slow = large.act(tell(content)).finally(() => (isDone = true));
    while (!isDone) if (await small.act(write("a"))) answered += 1;
    expect((await slow).content.endsWith("[redacted:ssn]")).toBe(true);
    expect(answered).toBeGreaterThan(5);
  });
});
