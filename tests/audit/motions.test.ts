import { afterAll, beforeAll, expect, test } from "vitest";
import { remoteMotionClient } from "../../lib/cli/motions/motion-client.ts";
import { startServer } from "../../lib/server/serve.ts";
import { webhookEndpoints } from "../../lib/server/webhooks/settings.ts";
import { listApprovals } from "../../lib/services/approvals/list-approvals.ts";
import { withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { addComment, commentsOn } from "../../lib/services/motions/comment.ts";
import { draftFromStep } from "../../lib/services/motions/draft-from-step.ts";
import { dryRun, IMPACT_PERMISSION } from "../../lib/services/motions/dry-run.ts";
import { listMotions } from "../../lib/services/motions/list-motions.ts";
import { previewDraft } from "../../lib/services/motions/preview-draft.ts";
import { impactOfDraft } from "../../lib/services/motions/preview-impact.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { policyInForce } from "../../lib/services/policy/read-policy.ts";
import { listClosed, listWaiting } from "../../lib/services/requests/list-requests.ts";
import { readPulse } from "../../lib/services/requests/read-waiting.ts";
import { viewRequest, viewRequestedAction } from "../../lib/services/requests/view-request.ts";
import { seenBy } from "../../lib/ledger/sight/seen-by.ts";
import { answer, shell } from "../approvals/support.ts";
import { begin, migration } from "../exceptions/support.ts";
import { eventually } from "../faults/servers.ts";
import { startReceiver } from "../operations/receiver.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { clientOf, credentialOf } from "../support/ledger.ts";
import { ratified, threeDays, WEB_KEY } from "./support.ts";

const idsOf = (...lists) =>
  lists
    .flat()
    .map(({ id }) => id)
    .sort();
const OF_PAY = /worker|teller|pay-/;
const amendment = (patch) => ({ kind: "amendment", patch });

describeOnEachDatabase("a limited person", (fresh) => {
  let [location, ledger, ids] = [];
  const as = (person) => seenBy(ledger, person);
  beforeAll(async () => ({ ledger, ids } = await threeDays((location = await fresh()))));
  afterAll(() => ledger.close());

  test("lists and opens only the motions of their teams and their period", async () => {
    const listed = async (viewer) => {
      const { open, closed } = await listMotions(as(viewer), { viewer });
      return idsOf(open, closed);
    };
    const common = [ids.before.motion, ids.during.motion, ids.after.motion];
    expect(await listed("wes")).toEqual(common.toSorted());
    expect(await listed("pia")).toEqual([...common, ...ids.ofPay].sort());
    expect(await listed("quin")).toEqual([ids.during.motion]);
    for (const id of ids.ofPay) {
      const absent = { code: "not_found", message: `There is no motion ${id}.` };
      await expect(viewMotion(as("wes"), id)).rejects.toMatchObject(absent);
      await expect(addComment(as("wes"), { motion: id, person: "wes", text: "Hm." })).rejects.toMatchObject(absent);
      await expect(withdrawMotion(as("wes"), id, { person: "wes" })).rejects.toMatchObject(absent);
      expect(JSON.stringify(await viewMotion(as("pia"), id))).not.toContain("planner");
    }
    await addComment(ledger, { motion: ids.during.motion, person: "ada", text: "Later." });
    expect((await commentsOn(as("quin"), ids.during.motion)).map(({ text }) => text)).toEqual(["during-comment"]);
  });

  test("sees their teams' requests, and another team's only where a rule names them", async () => {
    const waiting = async (viewer) => {
      const { own, answerable, others } = await listWaiting(as(viewer), { viewer });
      return idsOf(own.rows, answerable.rows, others.rows);
    };
    const ofWeb = [ids.before.web, ids.during.web, ids.after.web];
    expect(await waiting("ada")).toHaveLength(7);
    expect(await waiting("wes")).toEqual(ofWeb.toSorted());
    expect(await waiting("noor")).toEqual([...ofWeb, ids.named].sort());
    expect(await waiting("quin")).toEqual([ids.during.web, ids.during.pay, ids.named].sort());
    await expect(viewRequest(as("wes"), ids.named, "wes")).rejects.toMatchObject({ code: "not_found" });
    expect(await viewRequest(as("noor"), ids.named, "noor")).toMatchObject({ isStepInSight: false });
    expect((await viewRequestedAction(as("noor"), ids.named, "noor")).escalated.action.args).toEqual({ amount: 900 });

    const pulse = await readPulse(as("wes"), "wes");
    await answer(ledger, ids.before.pay, "ben");
    expect(idsOf((await listClosed(as("pia"))).rows)).toEqual([ids.before.pay]);
    expect(idsOf((await listClosed(as("wes"))).rows)).toEqual([ids.ahead]);
    expect(await waiting("ada")).toHaveLength(6);
    expect(await readPulse(as("wes"), "wes")).toEqual({ ...pulse, count: 3 });
    const standing = async (viewer) => (await listApprovals(as(viewer), { viewer })).total;
    expect([await standing("wes"), await standing("pia"), await standing("quin")]).toEqual([1, 0, 0]);
  });

  test.each([
    ["drops every agent", { agents: null }],
    ["drops every rule", { rules: null }],
    ["takes a hidden agent's id", { agents: { worker: { role: "lead", team: "web" } } }],
    ["takes a hidden rule's id", { rules: { "pay-only": { forbid: { fetch: ["x.example"] } } } }],
    ["replaces a list that they see a part of", { rules: { shared: { agents: ["planner"] } } }],
    ["drops a rule that binds another team too", { rules: { shared: null } }],
    ["drops a hidden agent's role", { roles: { payer: null } }],
  ])("cannot draft what %s", async (_, patch) => {
    const refusal = { code: "forbidden", message: expect.not.stringMatching(OF_PAY) };
    await expect(previewDraft(as("wes"), amendment(patch))).rejects.toMatchObject(refusal);
    const request = { ...amendment(patch), title: "T", reason: "R" };
    await expect(submitMotion(as("wes"), { person: "wes" }, request)).rejects.toMatchObject(refusal);
  });

  test("reads and amends the policy without other teams' agents, and previews only their own steps", async () => {
    const draft = amendment({
      rules: { "keep-tests": null, shared: { priority: 1 } },
      agents: { planner: { mode: "enforce" } },
    });
    async function impact(person) {
      for (;;) {
        const found = await impactOfDraft(as(person), draft);
        if (found.isDone) return found;
      }
    }
    const [all, theirs] = [await impact("ada"), await impact("wes")];
    expect([all.admits.count, theirs.admits.count, theirs.covered]).toEqual([9, 6, theirs.total]);
    const ofPay = all.admits.steps.find(({ agent }) => agent === "worker");
    expect(await draftFromStep(as("wes"), ofPay.index)).toBeUndefined();
    const cites = [{ trajectory: ofPay.trajectory, step: ofPay.id }];
    await expect(
      submitMotion(as("wes"), { person: "wes" }, { ...draft, title: "T", reason: "R", cites }),
    ).rejects.toThrow("There is no trajectory");
    const preview = await previewDraft(as("wes"), draft);
    const id = await ratified(as("wes"), { person: "wes" }, { ...draft, title: "Ease" });
    expect(ledger.head.governance.policy.rules.shared.agents).toEqual(["planner", "worker"]);
    await ratified(
      ledger,
      { person: "ada" },
      { ...amendment({ name: "both", agents: { worker: { opensTasks: true, owner: "pia" } } }), title: "pay-title" },
    );

    const [inForce, history] = [await policyInForce(as("wes")), await policyHistory(as("wes"))];
    expect([Object.keys(inForce.policy.agents), history.versions.length]).toEqual([["planner"], 6]);
    expect(JSON.stringify([inForce, history, preview, theirs, await viewMotion(as("wes"), id)])).not.toMatch(OF_PAY);
    expect((await policyHistory(as("quin"))).versions.map(({ motion }) => motion)).toEqual([ids.during.motion]);
  });

  test("counts other agents' steps in a dry run only within its own team, if it is an agent with one", async () => {
    const patch = { roles: { lead: { scope: { call: ["*", IMPACT_PERMISSION] } } } };
    await ratified(ledger, { person: "ada" }, { ...amendment(patch), title: "T" });
    const draft = amendment({ rules: { migrations: null } });
    const shifted = async (agent) => (await dryRun(ledger, draft, agent)).impact.shifts.map(({ steps }) => steps);
    expect([await shifted("trial"), await shifted("planner")]).toEqual([[6], [3]]);
  });

  test("is limited with a key file too, as are an agent's token and a team's webhook", async () => {
    const ahead = (await (await begin(ledger, "free", { agent: "trial", project: "acme/free" }))(shell("mise test")))
      .motion;
    await ledger.close();
    const [web, everyone] = [await startReceiver(), await startReceiver()];
    const environment = { HOLDFAST_SLACK_WEBHOOK_URL: `web=${web.url} ${everyone.url}` };
    const server = await startServer({ ...location, host: "127.0.0.1", port: 0, environment });
    try {
      const wes = await remoteMotionClient(server.url, WEB_KEY);
      expect(JSON.stringify([wes.policy, await wes.requests()])).not.toMatch(OF_PAY);
      await expect(wes.read(ids.after.pay)).rejects.toMatchObject({ code: "not_found" });
      expect((await wes.read(ids.after.web)).escalated.action.path).toBe("migrations/1.sql");

      const { call } = clientOf(server.url);
      const read = async (id, agent) => (await call(`/api/v1/motions/${id}`, undefined, agent)).body;
      expect((await read(ahead, "trial")).body).toMatchObject({ similar: "run mise test", project: "acme/free" });
      expect(Object.keys((await read(ahead, "planner")).body)).toEqual(["kind", "trajectory", "step", "agent"]);
      expect((await read(ids.named, "planner")).error.code).toBe("not_found");
      expect(await read(ids.ofPay[0], "worker")).toMatchObject({ title: "pay-title", salt: expect.any(String) });
      expect(JSON.stringify(await read(ids.ofPay[0], "planner"))).not.toMatch(/pay-|salt/);
      expect([(await read(ids.after.motion, "planner")).title, (await read(ids.after.motion, "planner")).salt]).toEqual(
        ["after-title", undefined],
      );

      const live = server.runtime.ledger;
      await (
        await begin(live, "pay-live", { agent: "worker" })
      )(migration());
      await submitMotion(live, credentialOf("worker"), { ...amendment({ name: "live" }), title: "T", reason: "R" });
      // The first attempt fails, and a label comes before the second.
      web.answer = () => [500, {}];
      await (
        await begin(live, "case-4711")
      )(migration());
      await eventually(() => expect([everyone.accepted.length, web.attempts.length > 0]).toEqual([3, true]));
      await ratified(
        live,
        { person: "ada" },
        { ...amendment({ labels: { case: { patterns: ["case-[0-9]{4}"] } } }), title: "T" },
      );
      web.answer = () => [204, {}];
      await live.database.query("UPDATE webhook_deliveries SET due = now()");
      await eventually(async () =>
        expect([web.accepted.length, await live.database.query("SELECT FROM webhook_deliveries")]).toEqual([2, []]),
      );
      const told = web.accepted.map(({ body }) => body).join();
      expect(told).toContain("trajectory: [masked:case]");
      expect(told).not.toMatch(/worker|pay-|4711/);
    } finally {
      await server.close();
    }
  });
});

test("a webhook's teams come before its URL, and a mistake there is refused", () => {
  const read = (text) => webhookEndpoints({ HOLDFAST_SLACK_WEBHOOK_URL: text }).map(({ url, teams }) => [url, teams]);
  expect(read("web,pay=https://a.example/?k=v https://b.example/?k=v")).toEqual([
    ["https://a.example/?k=v", ["pay", "web"]],
    ["https://b.example/?k=v", undefined],
  ]);
  for (const text of [
    "=https://a.example",
    "web,=https://a.example",
    "web, pay=https://a.example",
    "web:https://a.example",
  ])
    expect(() => read(text), text).toThrow("HOLDFAST_SLACK_WEBHOOK_URL");
});
