import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { beforeAll, expect, test } from "vitest";
import { TOLD_SINGLY } from "../../lib/server/webhooks/gathering.ts";
import { BACK_OFF_SECONDS } from "../../lib/server/webhooks/job.ts";
import { eventually, founded, serveHere } from "../faults/servers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { eventOf, foundTestLedger, signedBatch } from "../support/ledger.ts";
import { startReceiver } from "./receiver.ts";

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;
const [SECRET, NEXT_SECRET] = [newSecret(), newSecret()];
const settingsFor = ({ url }) => ({ HOLDFAST_WEBHOOK_URL: url, HOLDFAST_WEBHOOK_SECRET: `${SECRET} ${NEXT_SECRET}` });
const opened = ({ body, headers }, secret = SECRET) => new Webhook(secret).verify(body, headers);
const MIGRATE = { type: "file.write", path: "migrations/1.sql", content: "private words" };

describeOnEachDatabase("webhooks", (fresh, kind) => {
  let location;
  let count = 0;
  beforeAll(async () => (location = await founded(await fresh())));

  const propose = async (server) =>
    (await server.propose({ kind: "amendment", title: "private words", patch: { name: `n${++count}` } })).body;
  const pending = ({ ledger }) =>
    ledger.database.query("SELECT attempts, due > now() AS waits FROM webhook_deliveries");
  const makeDue = ({ ledger }) => ledger.database.query("UPDATE webhook_deliveries SET due = now()");
  const drained = (server) => eventually(async () => expect(await pending(server)).toEqual([]));

  test("tell of a motion, an escalation, a stop and a fork, once each, with a link and no content", async () => {
    const receiver = await startReceiver();
    const server = await serveHere(location, settingsFor(receiver));
    const motion = await propose(server);
    const run = await server.openTask({ goal: "private words" });
    const escalated = await run.act(MIGRATE);
    await run.act(MIGRATE);
    const stop = await server.ratify({ kind: "revocation", target: { trajectory: run.trajectory, grant: "task" } });
    for (const goal of ["private words", "other private words"]) {
      const events = [eventOf("task", { type: "task", goal })];
      await server.call("/api/v1/events", signedBatch({ agent: "planner", trajectory: "a:b@c", events }), null);
    }
    await eventually(() => expect(receiver.accepted.map(({ body }) => JSON.parse(body).type)).toContain("fork"));
    await drained(server);

    const messages = receiver.accepted.map((one) => opened(one)).sort((a, b) => a.data.index - b.data.index);
    const link = (path) => server.runtime.settings.publicUrl + path;
    expect(messages).toMatchObject([
      { type: "motion", timestamp: motion.time, data: { url: link(`/motions/${motion.id}`), kind: "amendment" } },
      {
        type: "escalation",
        data: { url: link(`/requests/${escalated.motion}`), agent: "planner", step: escalated.id },
      },
      { type: "motion", data: { motion: stop.id, kind: "revocation" } },
      { type: "stop", data: { url: link(`/motions/${stop.id}`), authority: "ben", trajectory: run.trajectory } },
      { type: "fork", data: { url: link("/trajectories/a%3Ab%40c"), agent: "planner" } },
    ]);
    expect(JSON.stringify(receiver.attempts)).not.toMatch(/private|migrations/);
    expect(opened(receiver.accepted[0], NEXT_SECRET)).toEqual(opened(receiver.accepted[0]));
    expect(() => opened(receiver.accepted[0], newSecret())).toThrow("No matching signature");
  });

  test("gather a looping agent's escalations, say how many more wait, and hold up no other agent's", async () => {
    const [program, slack] = [await startReceiver(), await startReceiver()];
    const server = await serveHere(await founded(await fresh()), {
      ...settingsFor(program),
      HOLDFAST_SLACK_WEBHOOK_URL: slack.url,
      HOLDFAST_WEBHOOK_EVENTS: "escalation",
    });
    const run = await server.openTask();
    const ask = async (fields) => (await run.act({ ...MIGRATE, path: `migrations/${++count}.sql` }, fields)).motion;
    const held = Array(2).fill({ attempts: 0, waits: true });
    const settled = (messages) =>
      eventually(async () => {
        const behind = "SELECT FROM webhook_cursors WHERE next < $1";
        expect(await server.ledger.database.query(behind, [server.ledger.head.tree.size])).toEqual([]);
        expect([program.accepted.length, slack.accepted.length]).toEqual([messages, messages]);
        expect(await pending(server)).toEqual(held);
      });
    const motions = [];
    while (motions.length < 20) motions.push(await ask());
    await settled(TOLD_SINGLY);
    await run.act({ type: "delegate", to: "aide", content: "Help." });
    while (motions.length < 40) motions.push(await ask({ agent: "aide" }));
    await run.act({ type: "delegate", to: "worker", content: "Help." });
    const others = await ask({ agent: "worker", as: "worker" });
    await settled(TOLD_SINGLY + 1);
    expect(opened(program.accepted.at(-1)).data).toMatchObject({ motion: others, status: "open", more: 0 });

    await server.vote("ada", (await server.call(`/api/v1/motions/${motions[TOLD_SINGLY]}`)).body);
    await makeDue(server);
    await drained(server);
    const untold = motions.slice(TOLD_SINGLY + 1);
    const url = `${server.runtime.settings.publicUrl}/requests?agent=planner`;
    expect(opened(program.accepted.at(-1)).data).toMatchObject({ url, motion: untold[0], motions: untold, more: 38 });
    expect(JSON.parse(slack.accepted.at(-1).body).text).toContain(`The same agent has 38 more waiting. <${url}|`);

    // What lapses while it is held is never sent.
    await ask();
    await settled(TOLD_SINGLY + 2);
    await run.act({ type: "finish", ok: true });
    await makeDue(server);
    await drained(server);
    expect([program.attempts.length, slack.attempts.length]).toEqual([TOLD_SINGLY + 2, TOLD_SINGLY + 2]);
  });

  test("ask no person about an exception that lapsed before it could be sent, and tell a program so", async () => {
    const [program, slack] = [await startReceiver(), await startReceiver()];
    program.answer = slack.answer = () => [503, { "retry-after": "3000" }];
    const settings = { ...settingsFor(program), HOLDFAST_SLACK_WEBHOOK_URL: slack.url };
    const server = await serveHere(await founded(await fresh()), settings);
    const run = await server.openTask();
    const { motion } = await run.act(MIGRATE);
    const postponed = "SELECT FROM webhook_deliveries WHERE due > now() + interval '10 minutes'";
    await eventually(async () => expect(await server.ledger.database.query(postponed)).toHaveLength(2));
    await run.act({ type: "finish", ok: true });
    program.answer = slack.answer = () => [200, {}];
    await makeDue(server);
    await drained(server);
    expect(program.accepted.map((one) => opened(one).data)).toMatchObject([{ motion, status: "expired" }]);
    expect(slack.accepted).toEqual([]);
  });

  // The embedded database is slow to open again and again, and runs the same SQL.
  if (kind === "embedded") return;

  test("give a new endpoint none of the past, and several servers send each notice once", async () => {
    const receiver = await startReceiver();
    const servers = [];
    while (servers.length < 3) servers.push(await serveHere(location, settingsFor(receiver)));
    const motions = await Promise.all(Array.from({ length: 21 }, (_, turn) => propose(servers[turn % 3])));
    await eventually(() => expect(receiver.accepted.length).toBeGreaterThanOrEqual(21));
    await drained(servers[0]);
    for (const server of servers.reverse()) await server.close();
    expect(receiver.attempts.map((one) => opened(one).data.motion).sort()).toEqual(motions.map(({ id }) => id).sort());
  });

  test("follow no redirect, wait before trying again, and survive a restart under the same id", async () => {
    const receiver = await startReceiver();
    receiver.answer = () => [307, { location: `${receiver.url}/elsewhere`, "retry-after": "3000" }];
    const first = await serveHere(location, settingsFor(receiver));
    const motion = await propose(first);
    await eventually(() => expect(receiver.attempts).toHaveLength(1));
    await first.close();

    receiver.answer = () => [200, {}];
    const second = await serveHere(location, settingsFor(receiver));
    expect(await pending(second)).toEqual([{ attempts: 1, waits: true }]);
    await makeDue(second);
    await drained(second);
    expect(receiver.attempts.map(({ path }) => path)).toEqual(["/", "/"]);
    expect(new Set(receiver.attempts.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(opened(receiver.accepted[0]).data.motion).toBe(motion.id);
  });

  test("let a refused notice hold up no other, retry it unasked, and give it up in the end", async () => {
    const receiver = await startReceiver();
    const server = await serveHere(location, settingsFor(receiver));
    const refused = `m${server.ledger.head.tree.size}`;
    receiver.answer = ({ body }) => [JSON.parse(body).data.motion === refused ? 500 : 200, {}];
    await propose(server);
    const other = await propose(server);
    await eventually(() => expect(receiver.attempts.length).toBeGreaterThanOrEqual(3));
    await server.ledger.database.query("UPDATE webhook_deliveries SET attempts = $1", [BACK_OFF_SECONDS.length]);
    await eventually(async () => {
      await makeDue(server);
      expect(await pending(server)).toEqual([]);
    });
    expect(receiver.accepted.map((one) => opened(one).data.motion)).toEqual([other.id]);
  });

  test("tell once that retention is paused", async () => {
    const receiver = await startReceiver();
    const [paused, since] = [await fresh(), new Date(Date.now() - 8 * 86_400_000).toISOString()];
    await (await foundTestLedger(paused, { retention: { max: "1d" } }, { clock: () => Date.parse(since) })).close();
    const server = await serveHere(paused, settingsFor(receiver));
    await eventually(() => expect(receiver.accepted).toHaveLength(1));
    await propose(server);
    await eventually(() => expect(receiver.accepted).toHaveLength(2));
    expect(receiver.accepted.map((one) => opened(one))).toMatchObject([
      { type: "retention", data: { since, url: `${server.runtime.settings.publicUrl}/retention` } },
      { type: "motion" },
    ]);
  });

  test("keep an agent's ids out of all that Slack parses, and send only the chosen events", async () => {
    const receiver = await startReceiver();
    const server = await serveHere(location, {
      HOLDFAST_SLACK_WEBHOOK_URL: receiver.url,
      HOLDFAST_WEBHOOK_EVENTS: "escalation",
    });
    await propose(server);
    const run = await server.openTask({}, { trajectory: "www.example.com:smile:@channel" });
    const { motion } = await run.act(MIGRATE);
    await eventually(() => expect(receiver.accepted).toHaveLength(1));
    await drained(server);
    const [{ text, blocks }, ...others] = receiver.attempts.map(({ body }) => JSON.parse(body));
    const link = `<${server.runtime.settings.publicUrl}/requests/${motion}|Open it in Holdfast>`;
    expect([text, others]).toEqual([`An agent's action is waiting for a person. ${link}`, []]);
    expect(blocks[0].text.text).toBe(text);
    expect(blocks[1].elements).toContainEqual({
      type: "plain_text",
      text: `trajectory: ${run.trajectory}`,
      emoji: false,
    });
  });
});
