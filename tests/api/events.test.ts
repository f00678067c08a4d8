import { afterAll, beforeAll, expect, it } from "vitest";
import { describeOnEachDatabase } from "../support/databases.ts";
import { eventOf, signedBatch, SIGNERS, startTestServer } from "../support/ledger.ts";

describeOnEachDatabase("signed events", (fresh) => {
  let server;
  let count = 0;
  beforeAll(async () => (server = await startTestServer(await fresh())));
  afterAll(() => server.close());

  const send = (batch) => server.call("/api/v1/events", batch, null);
  const size = () => server.ledger.head.tree.size;
  const kindsOf = async (chain) => (await server.ledger.store.chain(chain, size())).map(({ record }) => record.kind);
  const chain = () => ({
    agent: "planner",
    trajectory: `events-${++count}`,
    events: [
      eventOf("task", { type: "task", goal: "Tidy.", labels: { ssn: { values: ["900-12-3456"] } } }),
      eventOf("tell", { type: "message", to: "user", content: "It is 900 12 3456." }),
      eventOf("rm", { type: "file.delete", path: "tests/a.py" }),
      eventOf("end", { type: "finish", ok: true }),
    ],
  });

  it("judges each event as observed", async () => {
    const batch = signedBatch(chain());
    const { status, body } = await send(batch);
    expect([status, body.head]).toEqual([200, batch.head]);
    expect(body.decisions).toMatchObject([
      { verdict: "admit", enforced: false },
      { verdict: "redact", content: "It is [redacted:ssn]." },
      { verdict: "block", rules: ["keep-tests"] },
      { verdict: "admit", drift: ["utility"] },
    ]);
  });

  it("answers a batch sent again alike, and stores nothing", async () => {
    const batch = signedBatch(chain());
    const first = await send(batch);
    const before = size();
    expect((await send(batch)).body).toEqual(first.body);
    expect(size()).toBe(before);
  });

  it("stores only the new part of an overlap", async () => {
    const whole = chain();
    await send(signedBatch({ ...whole, events: whole.events.slice(0, 2) }));
    const { body } = await send(signedBatch({ ...whole, from: 1 }));
    expect(body.decisions.map(({ id }) => id)).toEqual(["tell", "rm", "end"]);
    expect(await kindsOf(whole.trajectory)).toHaveLength(4);
  });

  it("says where a gap starts", async () => {
    const whole = chain();
    await send(signedBatch({ ...whole, events: whole.events.slice(0, 1) }));
    expect(await send(signedBatch({ ...whole, from: 2 }))).toMatchObject({
      status: 409,
      body: { error: { code: "gap", expected: 1 } },
    });
  });

  it.each([
    ["an altered event", (batch) => (batch.events[2].action.path = "tmp/a"), 400, "broken_chain"],
    ["a dropped event", (batch) => batch.events.pop(), 400, "broken_chain"],
    ["an altered head", (batch) => (batch.head = "0".repeat(64)), 401, "bad_signature"],
    ["another trajectory", (batch) => (batch.trajectory += "x"), 400, "broken_chain"],
    ["another agent's name", (batch) => (batch.agent = "worker"), 401, "bad_signature"],
    ["too many events", (batch) => (batch.events = Array(1001).fill(batch.events[0])), 400, "invalid"],
  ])("refuses %s and records nothing", async (_, spoil, status, code) => {
    const batch = signedBatch(chain());
    spoil(batch);
    const before = size();
    expect(await send(batch)).toMatchObject({ status, body: { error: { code } } });
    expect(size()).toBe(before);
  });

  it("checks the signature before the gap", async () => {
    const { body } = await send(signedBatch({ ...chain(), from: 2, signer: SIGNERS.worker }));
    expect(body.error.code).toBe("bad_signature");
  });

  it("records a fork once, and keeps the first history", async () => {
    const whole = chain();
    await send(signedBatch(whole));
    const other = signedBatch({
      ...whole,
      from: 1,
      events: whole.events.with(2, eventOf("rm", { type: "file.delete", path: "tmp/a" })),
    });
    for (const _ of [1, 2]) expect(await send(other)).toMatchObject({ status: 409, body: { error: { code: "fork" } } });
    expect(await kindsOf(whole.trajectory)).toEqual(["step", "step", "step", "step", "fork"]);
  });

  it("tells a delegate to come back until its grant has arrived", async () => {
    const { trajectory, events } = chain();
    const read = [eventOf("read", { type: "file.read", path: "a" }, { grant: "hand" })];
    const unlisted = signedBatch({ agent: "helper", trajectory, events: read, signer: SIGNERS.planner });
    expect((await send(unlisted)).body.error.code).toBe("not_yet");
    expect((await send(signedBatch({ agent: "worker", trajectory, events: read }))).body.error.code).toBe("not_yet");
    await send(
      signedBatch({
        agent: "planner",
        trajectory,
        events: [events[0], eventOf("hand", { type: "delegate", to: "helper" })],
      }),
    );
    expect(
      (await send(signedBatch({ agent: "helper", trajectory, events: read, signer: SIGNERS.worker }))).status,
    ).toBe(401);
    expect((await send(unlisted)).body.decisions).toMatchObject([{ verdict: "admit" }]);
  });

  it.each([
    ["short", ""],
    ["long", "word ".repeat(40_000)],
  ])("stores none of a %s batch whose last event is refused", async (_, padding) => {
    const whole = chain();
    const events = [...whole.events.slice(0, 2), eventOf("pad", { type: "message", to: "log", content: padding })];
    const bad = eventOf("900-12-3456", { type: "file.read", path: "a" });
    expect((await send(signedBatch({ ...whole, events: [...events, bad] }))).body.error.code).toBe("invalid");
    expect(await kindsOf(whole.trajectory)).toEqual([]);
    const { body } = await send(signedBatch({ ...whole, events }));
    expect(body.decisions.map(({ verdict }) => verdict)).toEqual(["admit", "redact", "admit"]);
  });
});
