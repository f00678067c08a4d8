import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../lib/server/api/admission.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { eventOf, signedBatch, tokenOf } from "../support/ledger.ts";
import { READ, startLoad } from "./load.ts";
import { startRelay } from "./relay.ts";
import { eventually, expectIntact, expectIntactAt, founded, serve, serveHere } from "./servers.ts";

const MIB = 2 ** 20;
const METRICS = { HOLDFAST_METRICS_TOKEN: tokenOf("prometheus") };
const TASK = { type: "task", goal: "Work." };
const times = (count, make) => Array.from({ length: count }, (_, place) => make(place));
const batchOf = (agent, trajectory) => signedBatch({ agent, trajectory, events: [eventOf("task", TASK)] });

async function gauge(server, name) {
  const { body } = await server.call("/metrics", undefined, "prometheus");
  return Number(new RegExp(`^holdfast_${name} (.*)`, "m").exec(body)[1]);
}

/** Promises `length` bytes, sends `start`, and goes silent. `status` is set if the server answers. */
function beginUpload(url, { length, start, headers = {} }) {
  const upload = request(url, { method: "POST", agent: false, headers: { "content-length": length, ...headers } });
  upload.on("error", () => {}).on("response", ({ statusCode }) => (upload.status = statusCode));
  upload.write(start);
  onTestFinished(() => void upload.destroy());
  return upload;
}

/** Keeps every commit waiting, as a slow disk would, until the function that it gives is called. */
function stallCommits({ ledger: { database } }) {
  const { commit } = database;
  let resume;
  const resumed = new Promise((go) => (resume = go));
  database.commit = (...statement) => resumed.then(() => commit(...statement));
  onTestFinished(resume);
  return resume;
}

describeOnPostgres("overload", (fresh) => {
  const floods = {
    steps: (agent, trajectory) => ["/api/v1/actions", { id: "task", agent, trajectory, action: TASK }, agent],
    "signed events": (agent, trajectory) => ["/api/v1/events", batchOf(agent, trajectory), null],
  };
  test.each(Object.keys(floods))(
    "of one agent's %s gets 429, and another agent is served ahead of it",
    async (kind) => {
      const server = await serveHere(await founded(await fresh()), METRICS);
      const resume = stallCommits(server);
      const answers = [];
      const flood = times(LIMITS.sender.requests + 40, async (place) => {
        answers.push(await server.call(...floods[kind]("planner", `flood-${place}`)));
      });
      await eventually(() => expect(answers).toHaveLength(40));
      expect(answers.map(({ status, headers }) => [status, headers.get("retry-after")])).toEqual(
        Array(40).fill([429, "1"]),
      );
      const other = server.call(...floods[kind]("trial", "other"));
      await eventually(async () => expect(await gauge(server, "queue_requests")).toBe(LIMITS.sender.requests + 1));
      resume();
      await Promise.all(flood);

      const decisionsOf = ({ body }) => body.decisions ?? [body];
      const [served] = decisionsOf(await other);
      expect(served.index).toBeLessThan(LIMITS.sender.requests - LIMITS.working.requests);
      expect([await gauge(server, "queue_requests"), await gauge(server, "queue_bytes")]).toEqual([0, 0]);
      await expectIntact(server.ledger, [served, ...answers.slice(40).flatMap(decisionsOf)]);
    },
  );

  test("of stalled uploads from the same address holds bounded memory, and keeps out no event or vote", async () => {
    const server = await serveHere(await founded(await fresh()), METRICS);
    const { body: motion } = await server.propose({ kind: "revocation", target: { agent: "worker" } });
    const start = Buffer.alloc(7 * MIB, " ");
    const large = times(12, () => beginUpload(`${server.url}/api/v1/events`, { length: 8 * MIB, start }));
    await eventually(async () => {
      const bytes = await gauge(server, "queue_bytes");
      const waiting = large.filter(({ status }) => status === undefined);
      expect([bytes <= LIMITS.sender.bytes, bytes]).toEqual([true, waiting.length * start.length]);
    });
    const paths = ["/api/v1/events", `/api/v1/motions/${motion.id}/votes`];
    const small = paths.flatMap((path) =>
      times(LIMITS.sender.requests + 1, () => beginUpload(server.url + path, { length: 1000, start: "{" })),
    );
    await eventually(() => expect(small.filter(({ status }) => status === 429)).toHaveLength(2));
    expect(large.map(({ status }) => status)).toEqual(Array(12).fill(429));

    const events = await server.call("/api/v1/events", batchOf("planner", "honest"), null);
    expect([events.status, (await server.vote("ben", motion)).status]).toEqual([200, 200]);
    for (const upload of small) upload.destroy();
    await eventually(async () => expect(await gauge(server, "queue_requests")).toBe(0));
    await expectIntact(server.ledger, events.body.decisions);
  });

  test("of answers that nobody reads counts against their sender", async () => {
    const server = await serveHere(await founded(await fresh()), METRICS);
    const run = await server.openTask();
    const content = `sk-${"a".repeat(30)} ${" ".repeat(7 * MIB)}`;
    const step = JSON.stringify(run.stepOf({ type: "message", to: "user", content }));
    const headers = { authorization: `Bearer ${tokenOf("planner")}` };
    const upload = beginUpload(`${server.url}/api/v1/actions`, { length: step.length, start: step, headers });
    const [answer] = await once(upload, "response");
    expect([answer.statusCode, await gauge(server, "queue_bytes")]).toEqual([200, step.length]);
    answer.resume();
    await eventually(async () => expect(await gauge(server, "queue_bytes")).toBe(0));
  });
});

describeOnPostgres("SIGTERM", (fresh) => {
  test("answers all that is in flight, takes nothing new, and waits for no stalled upload", async () => {
    const location = await founded(await fresh());
    const relay = await startRelay(location.databaseUrl);
    const server = await serve({ ...location, databaseUrl: relay.databaseUrl }, METRICS);
    const run = await server.openTask();
    const held = relay.holdCommit();
    const inFlight = Promise.all(times(20, () => run.act(READ)));
    const stalled = beginUpload(`${server.url}/api/v1/events`, { length: 1000, start: "{" });
    await eventually(async () => expect(await gauge(server, "queue_requests")).toBe(21));

    const ended = server.end("SIGTERM");
    await eventually(() => expect(stalled.status).toBe(503));
    // It is told so on a connection that is still open, and finds nobody listening on a new one.
    await expect(run.act(READ)).rejects.toThrow(/shutting down|fetch failed/);
    const { deliver, drop } = await held;
    await deliver().then(drop);
    expect(await ended).toBe(0);
    await expectIntactAt(location, await inFlight);
  });

  test("under load ends well, and every record has had its answer", async () => {
    const location = await founded(await fresh());
    const server = await serve(location);
    const load = startLoad(() => server);
    await load.more(100);
    expect(await server.end("SIGTERM")).toBe(0);
    const acknowledged = await load.stop();
    const { ledger } = await serveHere(location);
    expect(ledger.head.tree.size).toBe(acknowledged.length + 1);
    await expectIntact(ledger, acknowledged);
  });
});
