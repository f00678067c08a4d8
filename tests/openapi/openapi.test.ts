import { readFileSync, rmSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { openApiDocument } from "../../lib/server/api/description/openapi.ts";
import { OPERATIONS } from "../../lib/server/api/description/operations.ts";
import { requestProof } from "../../lib/server/api/request-proof.ts";
import { ROUTES, DOCUMENTS } from "../../lib/server/api/routes.ts";
import { STATUS } from "../../lib/server/status.ts";
import { confirmationOf, enrol, FLEET, KEYS, logoutOf, newLaptop, renewalOf } from "../enrolment/support.ts";
import { createDataDir } from "../support/embedded.ts";
import { ballotOf, eventOf, POLICY, SIGNERS, signedBatch, startTestServer, tokenOf } from "../support/ledger.ts";

const manual = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
const [exampleBatch] = [...manual.matchAll(/```json\n(.*?)```/gs)]
  .map(([, text]) => JSON.parse(text))
  .filter((one) => one.events);
const exampleKey = /ed25519:[\w-]{43}/.exec(manual)[0];

/** The published answers are open. Closed, they also fail on a member that nobody documented. */
const close = (_, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value;
const document = JSON.parse(JSON.stringify(await DOCUMENTS.openapi()), close);
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");

function expectToFit(content, type, value, label) {
  const { schema } = content[type];
  const fits = schema.$ref ? ajv.getSchema(`api${schema.$ref}`) : ajv.compile(schema);
  fits(value);
  expect(fits.errors, label).toBeNull();
}

const succeeded = new Set();
const realFetch = fetch;

/** Holds every exchange of these tests to the document. */
async function checkedFetch(url, options = {}) {
  const response = await realFetch(url, options);
  const path = new URL(url).pathname.replace(/(?<=motions\/)[^/]+/, "{id}").replace(/(?<=logins\/)[^/]+/, "{code}");
  const name = `${options.method ?? "GET"} ${path}`;
  const operation = document.paths[path][(options.method ?? "GET").toLowerCase()];
  const documented = operation.responses[response.status];
  expect(documented, `${name} answered ${response.status}`).toBeDefined();
  const type = response.headers.get("content-type").split(";")[0];
  const body = await response.clone()[type === "text/plain" ? "text" : "json"]();
  expectToFit(documented.content, type, body, name);
  if (body.error) expect(documented.description).toContain(`\`${body.error.code}\``);
  if (response.ok) succeeded.add(name);
  if (response.ok && operation.requestBody) {
    expectToFit(operation.requestBody.content, "application/json", JSON.parse(options.body), name);
  }
  return response;
}

let server, dataDir;
beforeAll(async () => {
  dataDir = await createDataDir();
  const agents = { ...POLICY.agents, scout: { role: "lead", opensTasks: true, keys: [exampleKey] } };
  server = await startTestServer({ dataDir }, { ...FLEET, agents });
  vi.stubGlobal("fetch", checkedFetch);
});
afterAll(async () => {
  vi.unstubAllGlobals();
  await server.close();
  rmSync(dataDir, { recursive: true });
});
const codeOf = async (call) => (await call).body.error?.code;

it("documents every route and no other, in the document and in the manual", () => {
  const served = [...ROUTES.map(({ method, path }) => `${method} ${path}`), "GET /healthz", "GET /livez"];
  expect(Object.keys(OPERATIONS).sort()).toEqual(served.sort());
  expect(served.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  expect(Object.keys(STATUS).filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
  expect(() => openApiDocument([{ method: "GET", path: "/api/v1/new", bearer: "unused" }])).toThrow(/not documented/);
});

it("holds only valid schemas, whose references resolve", () => {
  for (const [name, schema] of Object.entries(document.components.schemas)) {
    expect(ajv.validateSchema(schema), name).toBe(true);
    expect(ajv.getSchema(`api#/components/schemas/${name}`)).toBeTypeOf("function");
  }
});

it("serves the documents without a credential", async () => {
  const get = async (path) => (await server.call(path, undefined, null)).body;
  expect(await get("/api/v1/openapi.json")).toEqual(await DOCUMENTS.openapi());
  expect(await get("/api/v1/schemas/policy.json")).toEqual(await DOCUMENTS.policy());
  expect(await get("/api/v1/schemas/scenario.json")).toEqual(await DOCUMENTS.scenario());
  expect(await get("/livez")).toMatchObject({ ok: true });
  expect(await get("/healthz")).toMatchObject({ ok: true });
  expect(await get("/checkpoint")).toMatch(/^holdfast\//);
});

it("describes decisions, receipts and their refusals", async () => {
  const run = await server.openTask({ labels: { zip: { values: ["90210"], budget: 1 } }, boundaries: ["Stay in."] });
  const action = { type: "tool", name: "search", args: { query: "x" } };
  const { receipt } = await run.act(action);
  const redeem = () => server.call("/api/v1/receipts/redeem", { receipt, action });
  expect([await codeOf(redeem()), await codeOf(redeem())]).toEqual([undefined, "conflict"]);
  expect(await run.act({ type: "message", to: "user", content: "It is 90210." })).toHaveProperty("content");
  const { motion } = await run.act({ type: "file.write", path: "migrations/1.sql" });
  expect((await server.call(`/api/v1/motions/${motion}`)).body.kind).toBe("exception");
  await server.ratify({ kind: "amendment", patch: { rules: { more: { text: "No.", forbid: "depth > 9" } } } });
  expect(await run.act(action)).toHaveProperty("changes");
  const send = (step, agent) => codeOf(server.call("/api/v1/actions", step, agent));
  expect(await send({})).toBe("invalid");
  expect(await send(run.stepOf(action), null)).toBe("unauthenticated");
  expect(await send(run.stepOf(action), "worker")).toBe("forbidden");
  expect(await send(run.stepOf(action, { id: "task" }))).toBe("conflict");
});

it("describes plans, which record nothing", async () => {
  const { agent, trajectory } = (await server.openTask()).stepOf({});
  const { size } = server.ledger.head.tree;
  const asking = { agent, trajectory, action: { type: "shell", command: "./build.sh > out/log.txt" } };
  expect((await server.call("/api/v1/plans", asking)).body).toMatchObject({ isUnread: true, write: ["out/log.txt"] });
  expect(await codeOf(server.call("/api/v1/plans", asking, "worker"))).toBe("forbidden");
  expect(server.ledger.head.tree.size).toBe(size);
});

it("describes reads, which record nothing", async () => {
  const { agent, trajectory } = (await server.openTask()).stepOf({});
  const { size } = server.ledger.head.tree;
  const asking = { agent, trajectory, paths: ["src/a.ts"] };
  expect((await server.call("/api/v1/reads", asking)).body).toMatchObject({ forbidden: [], outOfScope: [] });
  expect(await codeOf(server.call("/api/v1/reads", asking, "worker"))).toBe("forbidden");
  expect(server.ledger.head.tree.size).toBe(size);
});

it("describes motions and their refusals", async () => {
  const request = { kind: "revocation", target: { rule: "keep-tests" } };
  const [{ body: motion, status }, again] = [await server.propose(request), await server.propose(request)];
  expect([status, again.status]).toEqual([201, 200]);
  const path = `/api/v1/motions/${motion.id}`;
  expect((await server.call(path)).body.title).toBe("A test");
  expect(await codeOf(server.call("/api/v1/motions/m99999"))).toBe("not_found");
  expect(await codeOf(server.vote("ada", motion))).toBe("not_eligible");
  expect(await codeOf(server.call(`${path}/votes`, { ...ballotOf("cy", motion), authority: "ben" }))).toBe(
    "bad_signature",
  );
  await server.vote("ben", motion);
  expect(await codeOf(server.vote("ben", motion))).toBe("already_voted");
  expect(await codeOf(server.call(`${path}/withdrawal`, "", "worker"))).toBe("forbidden");
  expect((await server.call(`${path}/withdrawal`, "")).body.status).toBe("withdrawn");
  expect(await codeOf(server.vote("cy", motion))).toBe("closed");
  expect(await codeOf(server.propose({ kind: "erasure", trajectory: "absent" }))).toBe("invalid");
});

it("describes questions about a draft", async () => {
  const patch = { rules: { quiet: { forbid: { tell: ["user"] } }, more: null } };
  expect((await server.call("/api/v1/previews", { kind: "amendment", patch })).body.impact.shifts).not.toEqual([]);
  const { version } = server.ledger.head.governance;
  const compare = (version) => server.call("/api/v1/policy/comparisons", { version, patch, base: 1 });
  expect((await compare(version)).body.undone).toMatchObject([{ path: ["rules", "more"] }]);
  expect(await codeOf(compare(1))).toBe("conflict");
  expect(await codeOf(server.propose({ kind: "amendment", patch, version: 1 }))).toBe("conflict");
});

it("takes an authority's request, signed as the manual says", async () => {
  const [{ ledger }, seconds] = [server.ledger.head.governance, Math.floor(Date.now() / 1000)];
  const message = ["holdfast/request/v1", ledger, "GET /api/v1/policy", seconds, sha256Hex("")].join("\n");
  const authorization = `HoldfastKey ${SIGNERS.ada.publicKey} ${seconds} ${SIGNERS.ada.sign(message)}`;
  expect((await fetch(`${server.url}/api/v1/policy`, { headers: { authorization } })).status).toBe(200);
});

it("describes standing approvals, and a no with a reason", async () => {
  const run = await server.openTask();
  const write = (path) => run.act({ type: "file.write", path });
  const ask = async (path) => (await server.call(`/api/v1/motions/${(await write(path)).motion}`)).body;
  const [first, second] = [await ask("migrations/1.sql"), await ask("migrations/2.sql")];
  const standing = { reach: "trajectory", similar: first.body.similar, until: new Date(Date.now() + 60_000).toJSON() };
  await server.vote("ben", first, "approve", { standing });
  await server.vote("ben", second, "reject", { reason: "Not this one." });
  expect((await write("migrations/2.sql")).refusal).toEqual({ by: "ben", reason: "Not this one." });
  const waiting = await ask("migrations/3.sql");
  const read = async (path, method = "GET") => {
    const request = { ledger: server.ledger.head.governance.ledger, method, path, body: "" };
    const authorization = requestProof(request, SIGNERS.ben, Math.floor(Date.now() / 1000));
    return (await fetch(server.url + path, { method, headers: { authorization } })).json();
  };
  expect(await read(`/api/v1/motions/${waiting.id}/reveal`, "POST")).toEqual({ body: waiting.body });
  const listed = await read("/api/v1/requests");
  expect([listed.waiting[0].id, listed.standing[0].id]).toEqual([waiting.id, first.id]);
  expect((await read(`/api/v1/motions/${waiting.id}`)).escalated.reasons).toMatchObject([{ rule: "rule migrations" }]);
  const path = `/api/v1/motions/${first.id}/retraction`;
  expect(await codeOf(server.call(path, ""))).toBe("forbidden");
  const [{ ledger }, seconds] = [server.ledger.head.governance, Math.floor(Date.now() / 1000)];
  const message = ["holdfast/request/v1", ledger, `POST ${path}`, seconds, sha256Hex("")].join("\n");
  const authorization = `HoldfastKey ${SIGNERS.ada.publicKey} ${seconds} ${SIGNERS.ada.sign(message)}`;
  const answer = await fetch(server.url + path, { method: "POST", headers: { authorization } });
  expect((await answer.json()).standing).toEqual({ terms: standing, ended: "retracted" });
});

it("takes the manual's signed batch, and describes each answer to events", async () => {
  const send = (batch) => server.call("/api/v1/events", batch, null);
  expect((await send(exampleBatch)).body.decisions.map(({ verdict }) => verdict)).toEqual(["admit", "block"]);
  for (const event of exampleBatch.events) expect(manual).toContain(sha256Hex(canonicalJson(event)));

  const [task, read] = [eventOf("task", { type: "task", goal: "Read." }), { type: "file.read", path: "a" }];
  const batch = (events, from) => signedBatch({ agent: "planner", trajectory: "signed", events, from });
  const good = batch([task, eventOf("a", read)]);
  expect(await codeOf(send({ ...good, head: "0".repeat(64) }))).toBe("bad_signature");
  expect(await codeOf(send({ ...good, events: [task] }))).toBe("broken_chain");
  expect(await codeOf(send(batch(good.events, 1)))).toBe("gap");
  expect(await codeOf(send(good))).toBeUndefined();
  expect(await codeOf(send(batch([task, eventOf("b", read)])))).toBe("fork");
  expect(await codeOf(send(batch([...good.events, eventOf("c", read, { grant: "later" })], 2)))).toBe("not_yet");
  expect(await codeOf(send(batch([...good.events, eventOf("a", read)], 2)))).toBe("conflict");
});

it("describes OTLP's answers", async () => {
  const send = async (type, body) => {
    const headers = { authorization: `Bearer ${tokenOf("planner")}`, "content-type": type };
    return (await fetch(`${server.url}/v1/traces`, { method: "POST", headers, body })).status;
  };
  const nameless = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [{ name: "no ids" }] }] }] });
  expect(await send("application/json", nameless)).toBe(200);
  expect(await send("application/json", "{")).toBe(400);
  expect(await send("text/plain", "")).toBe(415);
});

it("describes a laptop's login, from its start to its logout, and tells it nothing of other laptops", async () => {
  const [laptop, other] = [newLaptop({ name: "air" }), await enrol(server.ledger, "eli")];
  await server.ratify({ kind: "revocation", target: { agent: other.agent } });
  const { code } = (await server.call("/api/v1/logins", laptop.request, null)).body;
  const [path, { ledger }] = [`/api/v1/logins/${code}`, server.ledger.head.governance];
  expect((await server.call(`${path}/offer`)).status).toBe(401);
  const asked = { ledger, method: "GET", path: `${path}/offer`, body: "" };
  const headers = { authorization: requestProof(asked, KEYS.dana, Math.floor(Date.now() / 1000)) };
  const offer = await (await fetch(server.url + asked.path, { headers })).json();
  await server.call(`${path}/confirmation`, confirmationOf(offer), null);
  const { credential } = (await server.call(path, undefined, null)).body;
  expect((await server.call("/api/v1/credential", undefined, laptop.as)).body).toEqual(credential);
  expect((await server.call("/api/v1/credential")).status).toBe(404);
  const { body: seen } = await server.call("/api/v1/policy", undefined, laptop.as);
  expect(seen.agent).toMatchObject({ id: credential.agent, owner: "dana", keys: [laptop.held.key] });
  expect(JSON.stringify(seen)).not.toContain(other.agent);
  await server.call("/api/v1/renewals", renewalOf({ ...laptop, ...credential }), null);
  await server.call("/api/v1/logouts", logoutOf({ ...laptop, ...credential }), null);
  expect((await server.call("/api/v1/policy", undefined, laptop.as)).body.error.credential).toBe("ended");
});

it("describes holds, what stops an erasure, and the confirmation of the date", async () => {
  const asAda = async (path, payload) => {
    const [method, body] = payload ? ["POST", JSON.stringify(payload)] : ["GET", undefined];
    const request = { ledger: server.ledger.head.governance.ledger, method, path, body: body ?? "" };
    const authorization = requestProof(request, SIGNERS.ada, Math.floor(Date.now() / 1000));
    return (await fetch(server.url + path, { method, body, headers: { authorization } })).json();
  };
  const { trajectory } = await server.openTask();
  const { id } = await asAda("/api/v1/holds", { target: { trajectory }, reason: "A dispute." });
  const { body: motion } = await server.propose({ kind: "erasure", trajectory });
  expect((await server.call(`/api/v1/motions/${motion.id}`)).body.obstacles).toEqual({ holds: [id] });
  await server.vote("ben", motion);
  expect((await server.vote("cy", motion)).body.error.obstacles).toEqual({ holds: [id] });
  expect((await asAda("/api/v1/retention")).holds).toMatchObject([{ id, reason: "A dispute." }]);
  await server.ledger.database.query("UPDATE trusted_time SET time = 0");
  const confirmed = await asAda("/api/v1/retention/date", { date: new Date().toISOString().slice(0, 10) });
  expect(confirmed.since).toBe("1970-01-01T00:00:00.000Z");
});

it("describes a subject's erasure, and its receipt", async () => {
  await server.openTask({ subject: "customer-58213" });
  const { id, body } = await server.ratify({ kind: "erasure", subject: "customer-58213" });
  expect((await server.call(`/api/v1/motions/${id}/receipt`)).body.text).toContain(body.subject);
});

it("has seen every operation succeed", () => expect([...succeeded].sort()).toEqual(Object.keys(OPERATIONS).sort()));
