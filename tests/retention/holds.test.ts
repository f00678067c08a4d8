import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { proposeVote } from "../../lib/core/governance/votes.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { seenBy } from "../../lib/ledger/sight/seen-by.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { readInFull } from "../../lib/services/motions/read-in-full.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { placeHold } from "../../lib/services/retention/place-hold.ts";
import { readKeeping, readRetention } from "../../lib/services/retention/read-retention.ts";
import { pseudonymOf } from "../../lib/services/subjects/find-subject.ts";
import { verdictsOn } from "../approvals/support.ts";
import { propose, ratify, recover, vote } from "../halts/support.ts";
import { READ } from "../ledger/writers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase, describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { ballotOf, credentialOf, PEMS, POLICY, startTestServer } from "../support/ledger.ts";
import { copyOf } from "../support/rows.ts";
import { begin, DAY, erasedAmong, expectSound, sweep } from "./support.ts";

describeOnEachDatabase("a hold", (fresh) => {
  test("covers a trajectory, a subject's and an agent's, later ones too, until a motion releases it", async () => {
    const { ledger, open, send, pass, hold } = await begin(await fresh(), { max: "2d" });
    await open("one");
    await open("free");
    const ofSubject = await hold({ subject: "customer-4711" }, "ada", "Asked by customer-4711's lawyer.");
    expect(ofSubject).toMatchObject({ coversNothingYet: true, reason: expect.not.stringContaining("4711") });
    const holds = [await hold({ trajectory: "one" }), ofSubject, await hold({ agent: "trial" })];
    expect((await hold({ trajectory: "one" })).id).toBe(holds[0].id);
    await open("theirs", { subject: "customer-4711" });
    const { state } = await open("shared");
    await send("shared", "d", { type: "delegate", to: "trial", content: "Go on." }, { state });
    await submitStep(ledger, credentialOf("trial"), { id: "r", agent: "trial", trajectory: "shared", action: READ });
    await pass(3);
    const ids = ["one", "theirs", "shared"];
    expect([await sweep(ledger), await erasedAmong(ledger, ids)]).toEqual([1, []]);
    await expect(hold({ trajectory: "free" })).rejects.toThrow(/nothing left to hold/);

    for (const [place, { id }] of holds.entries()) {
      const motion = await propose(ledger, { kind: "release", hold: id });
      expect(await viewMotion(ledger, motion.id)).toMatchObject({ erasesAtOnce: { count: 1 }, holds: [{ id }] });
      for (const authority of ["ben", "cy"]) await vote(ledger, authority, motion);
      await sweep(ledger);
      expect(await erasedAmong(ledger, ids)).toEqual(ids.slice(0, place + 1));
    }
    expect(await pseudonymOf(ledger, "customer-4711")).toBeUndefined();
    await expectSound(ledger);
  });
});

describeOnPostgres("a hold that a rollback lost", (fresh) => {
  test("is placed again by the halt", async () => {
    const gate = await begin(await fresh(), { max: "1d" });
    await Promise.all(["held", "free"].map((id) => gate.open(id)));
    const { size } = gate.ledger.head.tree;
    const putBack = await copyOf(gate.real);
    await gate.hold({ trajectory: "held" });
    await putBack();
    const { ledger } = await gate.restart();
    await recover(ledger);
    gate.time.now += 2 * DAY;
    expect([await sweep(ledger), await erasedAmong(ledger, ["held"])]).toEqual([1, []]);
    const [{ id, person }] = (await readRetention(ledger)).holds;
    expect([id, person]).toEqual([`h${size}-1`, "noor"]);
    await ratify(ledger, { kind: "release", hold: id });
    expect(await sweep(ledger)).toBe(1);
    await expectSound(ledger);
  });
});

describeOnEmbedded("min and holds", (fresh) => {
  test("do not fail a bundle that stops before a trajectory expired", async () => {
    const { ledger, open, pass, hold, time } = await begin(await fresh(), { max: "2d" });
    await open("expired", { subject: "customer-4711" });
    await pass(1);
    const before = new Date(time.now).toISOString();
    const action = { type: "task", goal: "More.", subject: "customer-4711" };
    await submitStep(ledger, credentialOf("trial"), { id: "t", agent: "trial", trajectory: "kept", action });
    await pass(1);
    expect(await sweep(ledger)).toBe(1);
    await hold({ agent: "planner" });
    await ratify(ledger, { kind: "erasure", subject: "customer-4711" });
    for (const asked of [undefined, { trajectory: "kept" }, { trajectory: "expired", before }])
      await expectSound(ledger, asked);
  });

  test("refuse an erasure, and say why before anybody votes", async () => {
    const { ledger, open, send, pass, hold } = await begin(await fresh(), { min: "10d" });
    const { state } = await open("t", { subject: "customer-4711" });
    for (const named of [{ trajectory: "t" }, { subject: "customer-4711" }]) {
      await expect(propose(ledger, { kind: "erasure", ...named })).rejects.toMatchObject({
        code: "conflict",
        message: expect.stringMatching(/at least 10 days .* possible from 2030-01-11 00:00:00 UTC/),
      });
    }
    await pass(10);
    const { id } = await hold({ agent: "planner" });
    const motion = await propose(ledger, { kind: "erasure", subject: "customer-4711" });
    expect(await viewMotion(ledger, motion.id)).toMatchObject({
      obstacles: { holds: [id] },
      holds: [{ id, reason: "A dispute." }],
    });
    expect(JSON.stringify(await readInFull(ledger, motion.id, credentialOf("worker")))).not.toContain("A dispute.");
    await vote(ledger, "ben", motion);
    const { size } = ledger.head.tree;
    await expect(vote(ledger, "cy", motion)).rejects.toThrow(`Hold ${id} stops this erasure`);
    expect(ledger.head.tree.size).toBe(size);

    await ratify(ledger, { kind: "release", hold: id });
    expect((await viewMotion(ledger, motion.id)).obstacles).toBeUndefined();
    expect((await vote(ledger, "cy", motion)).status).toBe("ratified");
    expect((await readKeeping(ledger, { trajectory: "t" })).erased.motion).toBe(motion.id);

    await open("busy");
    await pass(10);
    const second = await propose(ledger, { kind: "erasure", trajectory: "busy" });
    await vote(ledger, "ben", second);
    await send("busy", "s", READ, { state });
    await expect(vote(ledger, "cy", second)).rejects.toThrow(/possible from 2030-01-31/);
    await expectSound(ledger);
  });

  test("bind a gate that ignores them: both verifiers refuse its records", async () => {
    const { ledger, open, pass, hold } = await begin(await fresh(), { min: "1d", max: "5d" });
    const forge = (id, write) => ledger.transact(async (attempt) => attempt.stage(write(await attempt.lock(id))));
    const forgeExpiry = (id) =>
      forge(id, (loaded) => (stage) => stage.expire(loaded, { ...stage.place(loaded), kind: "expiry", version: 1 }));
    const expectRefused = async (trajectory, first, second) =>
      expect(await verdictsOn(ledger, { trajectory })).toEqual([
        expect.stringContaining(first),
        expect.stringContaining(second),
      ]);
    for (const id of ["held", "voted", "innocent"]) await open(id, { subject: `person-${id}` });
    await pass(5);
    await open("young");
    await hold({ subject: "person-held" });
    await forgeExpiry("young");
    await forgeExpiry("held");
    await expectRefused("young", "younger than retention.max", "an expiry that is due");
    await expectRefused("held", "covers it", "an expiry that is due");

    const motion = await propose(ledger, { kind: "erasure", trajectory: "voted" });
    await vote(ledger, "ben", motion);
    await hold({ subject: "person-voted" });
    await forge("voted", () => (stage) => {
      const open = stage.governance.motions.get(motion.id);
      stage.toGovernance(proposeVote(stage.governance, open, ballotOf("cy", motion), stage.place("governance")));
    });
    await expectRefused("voted", "ratifies an erasure while hold", "an erasure that nothing stops");
    await expectSound(ledger, { trajectory: "innocent" });
  });

  test("are placed and seen only by those who may", async () => {
    const people = { ...POLICY.people, tess: { access: "reviewer", teams: ["sales"] } };
    const agents = { ...POLICY.agents, worker: { ...POLICY.agents.worker, team: "sales" } };
    const { ledger, open, hold, pass } = await begin(await fresh(), { max: "9d" }, { people, agents });
    await open("t");
    for (const person of ["vera", "ivo", "nobody"]) {
      await expect(hold({ trajectory: "t" }, person)).rejects.toMatchObject({ code: "forbidden" });
    }
    await expect(hold({ trajectory: "typo" })).rejects.toThrow("There is no trajectory typo.");
    await expect(hold({ agent: "typo" })).rejects.toThrow(/No agent typo/);
    const { id } = await hold({ agent: "planner" });
    const release = { kind: "release", hold: id, title: "Let go", reason: "" };
    await expect(submitMotion(ledger, credentialOf("planner"), release)).rejects.toMatchObject({ code: "forbidden" });

    const seen = seenBy(ledger, "tess");
    const asTess = (target) => placeHold(seen, "tess", { target, reason: "Ours." });
    await expect(asTess({ trajectory: "t" })).rejects.toThrow("There is no trajectory t.");
    await expect(asTess({ agent: "planner" })).rejects.toThrow(/No agent planner/);
    const theirs = await asTess({ agent: "worker" });
    await ratify(ledger, { kind: "release", hold: id });
    expect((await readRetention(ledger)).due).toHaveLength(1);
    const view = await readRetention(seen);
    expect([view.holds, view.due, view.totals]).toEqual([[theirs], [], undefined]);
    await expect(readKeeping(seen, { trajectory: "t" })).rejects.toMatchObject({ code: "not_found" });

    await hold({ subject: "customer-4711" });
    await pass(9);
    await sweep(ledger);
    const [whole, ofSales] = [await makeReport(ledger), await makeReport(seen)];
    expect(whole).toMatchObject({
      holds: { rows: [{ id, reason: "A dispute.", released: {} }, theirs, {}] },
      expiries: { rows: [{ day: "2030-01-10", count: 1 }] },
      lookups: { total: 1 },
    });
    expect([ofSales.holds.rows, ofSales.expiries.total, ofSales.lookups.total]).toEqual([[theirs], 0, 0]);
  });

  test("are placed, listed and released by command", async () => {
    const server = await startTestServer(await fresh());
    try {
      const key = join(server.location.dataDir, "ada.pem");
      writeFileSync(key, PEMS.ada);
      const run = async (...args) => {
        const { stdout, stderr } = await runCliAsync([...args, "--key", key, "--url", server.url]);
        return stdout + stderr;
      };
      const { trajectory } = await server.openTask();
      const [id] = /h\d+/.exec(await run("hold", "--trajectory", trajectory, "--reason", "Case 17\u001b[2J"));
      const { body: motion } = await server.propose({ kind: "erasure", trajectory });
      const [shown, listed, proposed] = await Promise.all([
        run("vote", motion.id),
        run("retention"),
        run("propose", "--release", id, "--title", "Settled"),
      ]);
      expect(shown).toContain(`Hold ${id} stops this erasure`);
      expect(listed).toMatch(new RegExp(`${id} +trajectory ${trajectory} .*Case 17`));
      expect(listed).not.toContain("\u001b");
      expect(proposed).toContain(`Releases hold ${id}`);
    } finally {
      await server.close();
    }
  });
});

test("the terms are validated, and an amendment says them in plain words", () => {
  const problems = (retention, version = 2) =>
    policyProblems({ retention }, { semantics: semanticsNumbered(version) }).map(({ message }) => message);
  expect(problems({ min: "24h", max: "1d" })).toEqual([]);
  expect(problems({ min: "25h", max: "1d" })).toEqual(["must not be longer than max, which is 1d"]);
  expect(problems({ max: "0d" })).toEqual([expect.stringContaining("more than 0")]);
  expect(problems({ min: "7y", max: "1d" })).toHaveLength(1);
  expect(problems({ max: "1d" }, 1)).toEqual(["needs semantics 2"]);
  const said = (before, after) =>
    describeChange({ retention: before }, { retention: after }).changes.map(({ sentence }) => sentence);
  expect(said({ max: "90d" }, { min: "1d", max: "30d" })).toEqual([
    "The gate erases a trajectory's content for good 30 days after its last step, instead of 90 days, unless a hold covers it. That includes what is already recorded.",
    "No motion can erase a trajectory until 1 day after its last step.",
  ]);
  expect(said({ max: "90d" }, undefined)).toEqual([expect.stringContaining("no longer erases content by itself")]);
});
