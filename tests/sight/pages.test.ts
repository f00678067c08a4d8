import { afterAll, beforeAll, expect, it } from "vitest";
import { describeLimits } from "../../components/shell/describe-limits.ts";
import { checkPolicyText } from "../../lib/authoring/check-policy.ts";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { readCursor } from "../../lib/ledger/projections/tables.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { sightOf } from "../../lib/ledger/sight/sight.ts";
import { listAgents, readArrivals } from "../../lib/services/agents/list-agents.ts";
import { readAgent } from "../../lib/services/agents/read-agent.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { rolloutGroups } from "../../lib/services/learning/group-rollouts.ts";
import { draftFromStep } from "../../lib/services/motions/draft-from-step.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { filterChoices, listSteps, listTrajectories } from "../../lib/services/review/list-activity.ts";
import { listSettled } from "../../lib/services/review/list-settled.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { reviewQueue, viewGroup } from "../../lib/services/review/read-queue.ts";
import { settle } from "../../lib/services/review/settle.ts";
import { handoffOf } from "../../lib/services/steps/compare-handoff.ts";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { readStep } from "../../lib/services/steps/read-step.ts";
import { previewsOf, rowsOf } from "../../lib/services/trajectories/list-rows.ts";
import { openTrajectory } from "../../lib/services/trajectories/open-trajectory.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { enrol, FLEET, personOf } from "../enrolment/support.ts";
import { openTask, remove, tell, vote, write } from "../projections/traffic.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { AGENTS, amend, as, outcomeOf } from "./support.ts";

const people = {
  sue: { access: "reviewer", teams: ["support"] },
  pat: { access: "reviewer", teams: ["payments"] },
  tess: { access: "viewer", teams: [] },
  ivo: { access: "auditor", period: { from: "2026-01-05", to: "2026-01-06" } },
  dana: { ...personOf("dana"), teams: ["payments"] },
  noor: { access: "reviewer" },
  ada: { access: "viewer", teams: ["support"] },
};

describeOnEmbedded("pages for a limited viewer", (fresh) => {
  let [ledger, theirs, ours, helped, handed, laptop] = [];
  let now = Date.UTC(2026, 0, 5, 9);
  const agentsOf = (person) => [...sightOf(ledger.head.governance, person).agents].sort();

  // Everything of the team payments says "zebra".
  beforeAll(async () => {
    ledger = await foundTestLedger(
      await fresh(),
      {
        enrolment: { lead: FLEET.enrolment.lead },
        rules: {
          ...POLICY.rules,
          "zebra-rule": { text: "No zebra.", agents: ["planner"], forbid: 'touches(effect.fetch, "a.example")' },
        },
        people,
        agents: AGENTS,
      },
      { clock: () => now },
    );
    const task = {
      ...{ goal: "Feed the zebra. Never tell the zebra's keeper.", project: "zebra-project", group: "zebra-group" },
      rules: { quiet: { text: "No zebra is fetched.", forbid: 'touches(effect.fetch, "zebra.example")' } },
    };
    const planner = await openTask(ledger, "shared", task);
    await planner(write("zebra/a.ts"), { id: "zebra-write" });
    await planner({ type: "result", of: "zebra-write", ok: true, content: "A zebra." }, { id: "proof" });
    const { state } = await planner({ type: "delegate", to: "worker", content: "For the zebra." }, { id: "given" });
    const worker = (id, action, rest) =>
      submitStep(ledger, credentialOf("worker"), { id, agent: "worker", trajectory: "shared", state, action, ...rest });
    ours = await worker("w1", write("src/a.ts"), { evidence: ["proof"] });
    handed = await worker("w2", { type: "delegate", to: "helper", content: "Help me." });
    helped = [await worker("w3", remove("tests/a.ts"), { agent: "helper" })];
    await planner({ type: "prompt", content: "More zebra." });
    const alone = await openTask(ledger, "zebra-run", task);
    await alone({ type: "delegate", to: "helper", content: "Zebra." });
    helped.push(await alone(remove("tests/zebra.ts"), { agent: "helper" }));
    await alone(write("migrations/zebra.sql"));
    theirs = await alone(tell("user", "A zebra."), { state: undefined });
    now += 86_400_000;
    await planner({ type: "finish", ok: true });
    laptop = await enrol(ledger, "dana");
    const stop = { kind: "revocation", target: { agent: "planner" }, title: "Stop it", reason: "A zebra." };
    await vote(ledger, (await submitMotion(ledger, { person: "noor" }, stop)).motion.id, "ben");
  });
  afterAll(() => ledger.close());

  it("hands the ledger itself to authorities and to people with no limit", async () => {
    for (const person of ["ada", "noor"]) expect(await as(ledger, person)).toBe(ledger);
  });

  it("gives a person their teams' agents, those that colleagues enrolled, and their own", () => {
    expect(agentsOf("pat")).toEqual([laptop.agent, "planner"].sort());
    expect([agentsOf("sue"), agentsOf("tess"), agentsOf("stranger")]).toEqual([["worker"], ["trial"], []]);
  });

  async function readEverything(view) {
    const fold = await foldChain(view, "shared");
    const { step } = await readStep(view, handed.index);
    return {
      lists: await Promise.all([listSteps(view, {}), listTrajectories(view, {}), filterChoices(view), overview(view)]),
      agents: await Promise.all([listAgents(view), readAgent(view, "worker"), readArrivals(view), rolloutGroups(view)]),
      queue: await Promise.all((await reviewQueue(view)).groups.map(({ id }) => viewGroup(view, id))),
      opening: await openTrajectory(view, "shared"),
      rows: await rowsOf(view, fold, 0),
      summary: await summaryOf(view, fold),
      previews: await previewsOf(view, "shared", [...Array(20).keys()]),
      account: await accountOf(view, ours.index),
      step: await Promise.all([accountOf(view, helped[0].index), handoffOf(view, step), judgedToday(view, step)]),
    };
  }

  it("shows of another team's steps only that they were there, also once others have filled the caches", async () => {
    const whole = await readEverything(ledger);
    for (const [name, part] of Object.entries(whole)) expect(JSON.stringify(part), name).toMatch(/zebra/);
    const seen = await readEverything(await as(ledger, "sue"));
    expect(JSON.stringify(seen).match(/.{0,80}(?:zebra|planner).{0,40}/gi)).toBeNull();
    expect(seen.rows.rows.map(({ agent, isHidden }) => (isHidden ? "-" : agent)).join(" ")).toBe(
      "- - - - worker worker helper - -",
    );
    expect(seen.summary).toMatchObject({
      steps: 9,
      hidden: 6,
      status: "succeeded",
      isTaskHidden: true,
      grants: [{ holder: "helper", depth: 0 }],
    });
    expect(seen.account).toMatchObject({
      grants: [],
      hidden: { grants: 2, task: true },
      evidence: [{ isHidden: true }],
    });
    expect(seen.lists[1]).toMatchObject({
      total: 1,
      rows: [{ id: "shared", steps: 3, hidden: 6, status: "succeeded" }],
    });
    expect([seen, whole].map(({ lists }) => lists[3].attention.stops.length)).toEqual([0, 1]);
    expect((await readEverything(ledger)).summary).toEqual(whole.summary);
  });

  it("answers for what is out of sight exactly as for what does not exist", async () => {
    const [view, size] = [await as(ledger, "sue"), ledger.head.tree.size];
    const group = (await reviewQueue(ledger)).groups.find(({ agent }) => agent === "planner").id;
    const settling = (of) => settle(view, "sue", { disposition: "incident", of });
    const cases = [
      [(index) => readStep(view, index), theirs.index, 9999],
      [(index) => draftFromStep(view, index), theirs.index, 9999],
      [(index) => settling({ steps: [ours.index, index] }), theirs.index, 9999],
      [(id) => openTrajectory(view, id), "zebra-run", "absent"],
      [(id) => previewsOf(view, id, [theirs.index]), "zebra-run", "absent"],
      [(id) => readAgent(view, id), "planner", "absent"],
      [(id) => viewGroup(view, id), group, "absent"],
      [(id) => settling({ group: id, before: size }), group, "absent"],
      [(agent) => endAgent(view, { agent, person: "sue" }), laptop.agent, "absent"],
    ];
    for (const [call, hidden, absent] of cases) {
      const answer = async (what) => JSON.stringify([await outcomeOf(call(what))]).replace(what, "IT");
      expect(await answer(hidden), String(call)).toBe(await answer(absent));
    }
    expect(ledger.head.tree.size).toBe(size);
  });

  it("settles only a group's steps in sight, and keeps back a note that is also about others", async () => {
    const { id } = (await reviewQueue(ledger)).groups.find(({ agent, open }) => agent === "helper" && open === 2);
    const of = { group: id, before: ledger.head.tree.size };
    await settle(await as(ledger, "sue"), "sue", { disposition: "correct_block", note: "Ours.", of });
    expect((await viewGroup(ledger, id)).steps).toMatchObject([{ index: helped[1].index }]);
    expect((await listSettled(await as(ledger, "pat"), {})).count).toBe(0);

    const steps = helped.map(({ index }) => index);
    await settle(ledger, "noor", { disposition: "incident", note: "The zebra too.", of: { steps } });
    const view = await as(ledger, "sue");
    const { rows } = await listSettled(view, {});
    expect(rows).toMatchObject([
      { count: 1, note: undefined, trajectory: "shared" },
      { count: 1, note: "Ours." },
    ]);
    expect((await accountOf(view, steps[0])).oversight).toMatchObject([
      { others: 0, note: undefined },
      { note: "Ours." },
    ]);
    expect(await settle(view, "sue", { disposition: "false_alarm", of: { disposition: rows[0].index } })).toMatchObject(
      { count: 1 },
    );
  });

  it("keeps from a person with a period the steps, notes and agents that came later", async () => {
    const view = await as(ledger, "ivo");
    expect(await summaryOf(view, await foldChain(view, "shared"))).toMatchObject({ steps: 9, hidden: 1 });
    expect([(await listSettled(view, {})).count, (await accountOf(view, helped[0].index)).oversight]).toEqual([0, []]);
    expect((await listAgents(view)).agents.map(({ id }) => id)).toEqual(["planner", "trial", "worker", "helper"]);
  });

  it("follows an amendment at once, and keeps a removed agent in its last team", async () => {
    const { generation } = await readCursor(ledger.database);
    const countOf = async (person) => (await listSteps(await as(ledger, person), {})).total;
    await amend(ledger, { agents: { worker: { team: "payments" } } });
    expect([await countOf("sue"), await countOf("pat")]).toEqual([0, await countOf("noor")]);
    await amend(ledger, { agents: { worker: null, trial: null }, people: { dana: null, tess: null } });
    await amend(ledger, { people: { dana: { access: "viewer", teams: ["support"] }, tess: people.tess } });
    expect(await countOf("pat")).toBe(await countOf("noor"));
    // The new Dana and Tess are other people, and own nothing.
    expect([agentsOf("dana"), agentsOf("tess")]).toEqual([[], []]);
    expect(agentsOf("pat")).toContain(laptop.agent);
    expect((await readCursor(ledger.database)).generation).toBe(generation);
  });
});

it("says what an agent's team does, and points out a team that no agent has", () => {
  const before = { ...POLICY, agents: AGENTS, people: { sue: people.sue, tess: { access: "viewer" } } };
  const moved = { ...before, agents: { ...AGENTS, planner: { ...AGENTS.planner, team: "support" } } };
  expect(describeChange(before, moved).changes.at(-1)).toMatchObject({
    direction: "widens",
    sentence: expect.stringContaining("all its past steps"),
  });
  const misspelt = { ...before, people: { sue: { ...people.sue, teams: ["suport"] }, tess: people.tess } };
  expect(describeChange(before, misspelt).changes.map(({ sentence }) => sentence)).toContain(
    "sue has the team suport, but no agent in the policy does. Check its spelling.",
  );
  const warnings = JSON.stringify(checkPolicyText(JSON.stringify(misspelt), 0).warnings);
  expect(warnings).toMatch(/no agent has the team suport.*they see only their own agents/);
});

it.each([
  [{ teams: ["payments", "support"] }, "the agents of payments and support, and your own"],
  [{ teams: [] }, "your own agents"],
  [{ period: { from: "2026-01-01", to: "2026-04-01" } }, "what was recorded from 1 Jan 2026 to 31 Mar 2026 (UTC)"],
])("tells a person with %j what they see", (limits, words) => {
  expect(describeLimits(limits)).toBe(words);
});
