import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { judgeSpans, judgeWaiting } from "../../lib/services/ingest/submit-spans.ts";
import { claimTraces, loadOutlines, storeSpans } from "../../lib/ledger/tables/spans.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { callsIn, stepRecords, violationsIn } from "./ledger-steps.ts";
import { agent, read, request, span, tool } from "./spans.ts";

const SECTIONS = {
  tools: { rm: { delete: ["path"] } },
  rules: {
    ...POLICY.rules,
    tested: { text: "Test first.", when: '"deploy" in effect.call', needs: 'cited.ok && "test" in cited.call' },
  },
};
const KEY = `sk-${"a".repeat(24)}`;
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

/** The spans as a trace of their own. */
function newTrace(...spans) {
  const traceId = randomBytes(16).toString("hex");
  return { trajectory: `${traceId}@planner`, spans: spans.map((one) => ({ ...one, traceId })) };
}
const team = () =>
  newTrace(
    span(3, 2, [2, 3], tool("ls")),
    span(2, 1, [1, 4], agent("sub", "Found.")),
    span(1, 0, [0, 5], agent("top", "Bye.")),
  );

describeOnEachDatabase("POST /v1/traces", (fresh) => {
  let server;
  beforeAll(async () => (server = await startTestServer(await fresh(), SECTIONS)));
  afterAll(() => server.close());

  function send(body, headers = {}) {
    const usual = { authorization: `Bearer ${tokenOf("planner")}`, "content-type": "application/json" };
    return fetch(`${server.url}/v1/traces`, { method: "POST", body, headers: { ...usual, ...headers } });
  }
  async function post(spans, headers) {
    const response = await send(JSON.stringify(request(spans)), headers);
    expect([response.status, await response.json()]).toEqual([200, {}]);
  }
  const rows = async (table, trajectory) =>
    server.ledger.database.query(`SELECT * FROM ${table} WHERE trajectory = $1`, [trajectory]);
  const age = (trajectory, seconds) =>
    server.ledger.database.query(
      `UPDATE waiting_traces SET last_arrival = now() - $2::interval, leased_until = leased_until - $2::interval WHERE trajectory = $1`,
      [trajectory, `${seconds} seconds`],
    );
  const judged = async (trajectory) => {
    await eventually(async () => expect(await rows("waiting_traces", trajectory)).toEqual([]));
    const records = await stepRecords(server.ledger, trajectory);
    return [callsIn(records), violationsIn(records)];
  };

  test.each([
    ["JSON", JsonExporter, "none"],
    ["JSON with gzip", JsonExporter, "gzip"],
    ["protobuf", ProtobufExporter, "none"],
    ["protobuf with gzip", ProtobufExporter, "gzip"],
  ])("takes the real exporter's %s", async (_, Exporter, compression) => {
    const headers = { authorization: `Bearer ${tokenOf("planner")}` };
    const exporter = new Exporter({ url: `${server.url}/v1/traces`, headers, compression });
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
    const start = (attributes, parent) =>
      provider.getTracer("test").startSpan("span", { attributes }, parent && trace.setSpan(ROOT_CONTEXT, parent));
    const root = start({ ...agent("top"), "output.value": `Use ${KEY} 😀`.slice(0, -1), count: 3, list: [1.5] });
    const sub = start(agent("sub"), root);
    start(tool("rm", '{"path":"tests/a.py"}'), sub).setStatus({ code: SpanStatusCode.ERROR }).end();
    await provider.forceFlush();
    sub.end();
    root.end();
    await provider.shutdown();

    const trajectory = `${root.spanContext().traceId}@planner`;
    await judged(trajectory);
    const records = await stepRecords(server.ledger, trajectory);
    expect(records.map(({ agent, effect, failed }) => [agent, effect.type, ...failed].join(" ")).sort()).toEqual([
      "sub result",
      "sub tool rules",
      "top delegate",
      "top message flow",
      "top task",
    ]);
    expect(records.find(({ terms }) => terms?.of)).toMatchObject({
      source: "spans",
      caller: "planner",
      enforced: false,
      terms: { ok: false },
    });
  });

  test("children wait for their parents, a repeated batch adds nothing, and judged content is deleted", async () => {
    const { trajectory, spans } = team();
    await post(spans.slice(0, 2));
    expect([(await rows("waiting_spans", trajectory)).length, await stepRecords(server.ledger, trajectory)]).toEqual([
      2,
      [],
    ]);
    await Promise.all([post(spans), post(spans), post(spans.slice(1))]);
    await post(spans);
    expect(await judged(trajectory)).toEqual([["sub tool ls"], []]);
    expect(await rows("waiting_spans", trajectory)).toEqual([]);
    expect(JSON.stringify(await loadOutlines(server.ledger.vault, trajectory))).not.toContain("Found.");
  });

  test("an orphan outlives a restart, is judged after 30 quiet seconds, and its late root is no violation", async () => {
    const { trajectory, spans } = team();
    await post(spans.slice(0, 2));
    await server.close();
    server = await startTestServer(server.location, null);
    await age(trajectory, 20);
    await judgeWaiting(server.ledger, { onError: expect.unreachable });
    expect(await stepRecords(server.ledger, trajectory)).toEqual([]);
    await age(trajectory, 30);
    expect(await judged(trajectory)).toEqual([["sub tool ls"], []]);
    await post([spans[2], { ...span(4, 2, [3, 4], tool("cat")), traceId: spans[0].traceId }]);
    expect(await judged(trajectory)).toEqual([["sub tool ls", "sub tool cat"], []]);
  });

  test("a replica that died after committing the steps is relieved without a repeat", async () => {
    const { trajectory, spans } = team();
    const { database } = server.ledger;
    await storeSpans(server.ledger, "planner", read(spans));
    await claimTraces(database, { patience: 0, trajectories: [trajectory] });
    await judgeSpans(server.ledger, { trajectory, caller: "planner", spans: read(spans) });
    await database.query("DELETE FROM span_outlines WHERE trajectory = $1", [trajectory]);
    await age(trajectory, 15);
    expect(await judged(trajectory)).toEqual([["sub tool ls"], []]);
  });

  test("two replicas that share the spans of many traces judge each once", async () => {
    const replica = await openLedger(server.location);
    const traces = Array.from({ length: 40 }, team);
    const onReplica = async (spans) => {
      await storeSpans(replica, "planner", read(spans));
      await judgeWaiting(replica, { onError: expect.unreachable });
    };
    await Promise.all(
      [0, 1, 2].flatMap((place) =>
        [post, onReplica].map((deliver) => deliver(traces.map(({ spans }) => spans[place]))),
      ),
    );
    await replica.close();
    for (const { trajectory } of traces) expect(await judged(trajectory)).toEqual([["sub tool ls"], []]);
  });

  test("a needs rule is met by an earlier result, and only by one", async () => {
    const calls = ["deploy", "test", "deploy"].map((name, at) => span(at + 2, 1, [2 * at, 2 * at + 1], tool(name)));
    const { trajectory, spans } = newTrace(span(1, 0, [0, 9], agent("top")), ...calls);
    await post(spans);
    await judged(trajectory);
    const records = (await stepRecords(server.ledger, trajectory)).filter(({ effect }) => effect.type === "tool");
    expect(records.map(({ failed }) => failed)).toEqual([["evidence"], [], []]);
  });

  test("an agent named with a secret loses its name and not its steps", async () => {
    const { trajectory, spans } = newTrace(span(1, 0, [0, 9], agent(KEY)), span(2, 1, [1, 2], tool("ls")));
    await post(spans);
    expect(await judged(trajectory)).toEqual([["planner tool ls"], []]);
  });

  test("another token's spans of the same trace stay out of the trajectory", async () => {
    const { trajectory, spans } = team();
    await post(spans, { authorization: `Bearer ${tokenOf("trial")}` });
    expect(await judged(trajectory)).toEqual([[], []]);
    expect(await judged(trajectory.replace("planner", "trial"))).toEqual([["sub tool ls"], []]);
  });

  test("an erasure takes the waiting spans and the outlines", async () => {
    const { trajectory, spans } = team();
    await post([spans[0], spans[2]]);
    await server.ratify({ kind: "erasure", trajectory });
    await eventually(async () => expect(await rows("span_outlines", trajectory)).toEqual([]));
    expect(await rows("waiting_spans", trajectory)).toEqual([]);
    await post(spans);
    expect(await judged(trajectory)).toEqual([[], []]);
  });

  test("a later erasure takes its spans too, whichever id sorts first", async () => {
    const teams = [team(), team()].sort((a, b) => b.trajectory.localeCompare(a.trajectory));
    for (const { trajectory, spans } of teams) {
      await post([spans[0], spans[2]]);
      expect(await rows("span_outlines", trajectory)).not.toEqual([]);
      await server.ratify({ kind: "erasure", trajectory });
      await eventually(async () => expect(await rows("span_outlines", trajectory)).toEqual([]));
    }
  });

  test("counts spans without ids as a partial success", async () => {
    const response = await send(JSON.stringify(request([{ name: "no ids" }, ...team().spans])));
    expect(await response.json()).toMatchObject({ partialSuccess: { rejectedSpans: "1" } });
  });

  test.each([
    ["no token", "{}", { authorization: "" }, 401, /token/],
    ["broken JSON", "{", {}, 400, /cut short/],
    ["another type", "{}", { "content-type": "text/plain" }, 415, /Content-Type/],
    ["another encoding", "{}", { "content-encoding": "br" }, 415, /gzip/],
    ["broken gzip", "{}", { "content-encoding": "gzip" }, 400, /gzip/],
    ["too much once inflated", gzipSync(Buffer.alloc(33 * 2 ** 20)), { "content-encoding": "gzip" }, 413, /32 MiB/],
    ["a million empty objects", `{"resourceSpans":[${"{},".repeat(1e6)}{}]}`, {}, 413, /too many/],
  ])("refuses %s with an OTLP status", async (_, body, headers, status, message) => {
    const response = await send(body, headers);
    expect([response.status, await response.json()]).toEqual([
      status,
      { code: expect.any(Number), message: expect.stringMatching(message) },
    ]);
  });

  test("acknowledges nothing that it could not store", async () => {
    const query = vi.spyOn(server.ledger.database, "query").mockRejectedValue(new Error("disk full"));
    const response = await send(JSON.stringify(request(team().spans))).finally(() => query.mockRestore());
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"]);
  });

  test("answers protobuf in protobuf", async () => {
    const headers = { "content-type": "application/x-protobuf" };
    const [empty, broken] = [await send("", headers), await send(Buffer.from([0x0a, 0x7f]), headers)];
    expect([empty.status, empty.headers.get("content-type"), await empty.text()]).toEqual([
      200,
      headers["content-type"],
      "",
    ]);
    expect([broken.status, [...new Uint8Array(await broken.arrayBuffer())].slice(0, 3)]).toEqual([
      400,
      [0x08, 3, 0x12],
    ]);
    expect((await send(Buffer.from("\x0a\x00".repeat(1e6 + 1)), headers)).status).toBe(413);
  });
});
