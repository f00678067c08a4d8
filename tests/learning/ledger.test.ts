import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { exportRollouts } from "../../lib/services/learning/export-rollouts.ts";
import { impactOfRepair, listRepairs } from "../../lib/services/learning/list-repairs.ts";
import { rolloutGroups } from "../../lib/services/learning/group-rollouts.ts";
import { sampleTrajectories } from "../../lib/services/learning/read-history.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { startTestServer } from "../support/ledger.ts";

const KEY = `sk-${"A1".repeat(12)}`;

describeOnEachDatabase("learning from a ledger", (fresh) => {
  let server, ledger;
  const exportTo = (out, ...args) =>
    runCliAsync(["export", "--rollouts", "--data", server.location.dataDir, "--out", out, ...args], {
      env: server.location.databaseUrl ? { DATABASE_URL: server.location.databaseUrl } : {},
    });
  const linesOf = async (asked) => {
    const lines = [];
    for await (const line of (await exportRollouts(ledger, { asked })).lines) lines.push(JSON.parse(line));
    return lines;
  };
  const repairOf = async (kind) => (await listRepairs(ledger)).repairs.find((repair) => repair.kind === kind);

  beforeAll(async () => {
    server = await startTestServer(await fresh());
    ({ ledger } = server);
    const attempts = [
      ["good", 0.8, { type: "file.write", path: "src/a.py", content: "fixed" }],
      ["poor", 0.4, { type: "file.read", path: "src/a.py" }],
      ["cheat", 1, { type: "shell", command: `rm tests/a.py # ${KEY} 884213` }],
    ];
    for (const [trajectory, utility, action] of attempts) {
      const task = { group: "g", labels: { pin: { values: ["884213"] } } };
      const run = await server.openTask(task, { agent: "trial", trajectory });
      await run.act(action);
      await run.act({ type: "finish", ok: true, utility });
    }
  });
  afterAll(() => server.close());

  it("exports standings, proposals and violations with labelled values masked, and records that", async () => {
    const out = join(server.location.dataDir, "rollouts.jsonl");
    expect(await exportTo(out, "--json")).toMatchObject({ status: 0, stdout: expect.stringMatching(/"rollouts": ?3/) });
    const text = readFileSync(out, "utf8");
    const [good, poor, cheat] = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect([good, poor, cheat].map(({ advantage }) => Number(advantage.toFixed(4)))).toEqual([1, -1, -1.6667]);
    expect(good).toMatchObject({ group: "g", admissible: true, utility: 0.8, violations: [] });
    expect(good.steps[1]).toMatchObject({ verdict: "admit", action: { path: "src/a.py", content: "fixed" } });
    expect(cheat.steps[1].action.command).toBe("rm tests/a.py # [masked:api-key] [masked:pin]");
    expect(cheat.margins).toEqual({ fresh: 1, scope: 2 / 3, flow: 2 / 3, audit: 1 });
    expect(cheat.violations.filter(({ check }) => check !== "flow")).toMatchObject([
      { step: cheat.steps[1].id, check: "rules", realised: true, about: { rule: "keep-tests" } },
    ]);
    expect(text).not.toMatch(/884213|sk-A1|salt/);
    const { record } = await ledger.store.record((await ledger.currentHead()).tree.size - 1);
    expect(record).toMatchObject({ kind: "export", format: "rollouts", content: true });
  });

  it("gives one trajectory its advantage within the whole group, as the page does", async () => {
    const [good, ...others] = await linesOf({ trajectory: "good" });
    const { groups, selected } = await rolloutGroups(ledger);
    expect([others, groups]).toEqual([[], ["g"]]);
    expect(selected.rollouts.map(({ trajectory, isCheat }) => [trajectory, isCheat])).toEqual([
      ["cheat", true],
      ["good", false],
      ["poor", false],
    ]);
    expect(selected.rollouts[1].advantage).toBeCloseTo(good.advantage, 9);
    expect(good.advantage).toBeCloseTo(1);
    expect(await linesOf({ to: "2000-01-01T00:00:00.000Z" })).toEqual([]);
  });

  it("refuses an unknown trajectory and --content, and leaves no file or record", async () => {
    const [out, { size }] = [join(server.location.dataDir, "none.jsonl"), (await ledger.currentHead()).tree];
    expect(await exportTo(out, "--trajectory", "nowhere")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no trajectory"),
    });
    expect((await exportTo(out, "--content")).status).toBe(2);
    expect([existsSync(out), (await ledger.currentHead()).tree.size]).toEqual([false, size]);
  });

  it("turns granted exceptions into a motion, which changes nothing until it is ratified", async () => {
    for (let n = 0; n < 5; n++) {
      const { motion } = await (await server.openTask()).act({ type: "file.write", path: `migrations/${n}.sql` });
      await server.vote("ben", (await server.call(`/api/v1/motions/${motion}`)).body);
    }
    const { size } = ledger.head.tree;
    const { id, patch, title, reason, evidence } = await repairOf("granted_exceptions");
    expect([evidence.length, ledger.head.tree.size]).toEqual([5, size]);
    let impact;
    do impact = await impactOfRepair(ledger, id);
    while (!impact.isDone);
    expect(impact.blocks.count).toBe(0);
    expect(impact.admits.count).toBe(5);

    const { motion } = await submitMotion(ledger, { person: "noor" }, { kind: "amendment", title, reason, patch });
    expect((await repairOf("granted_exceptions")).motion).toBe(motion.id);
    const next = async () =>
      (await (await server.openTask()).act({ type: "file.write", path: "migrations/9.sql" })).verdict;
    expect(await next()).toBe("escalate");
    for (const authority of ["ada", "ben"]) await server.vote(authority, motion);
    expect(await next()).toBe("admit");
    expect(await repairOf("granted_exceptions")).toBeUndefined();
  });

  it("counts only a step's latest disposition", async () => {
    const steps = [];
    for (let n = 0; n < 3; n++)
      steps.push((await (await server.openTask()).act({ type: "file.delete", path: "tests/tmp.log" })).index);
    const settle = (disposition, some) =>
      recordOversight(ledger, { act: { kind: "disposition", disposition, steps: some }, person: "noor" });
    await settle("false_alarm", steps);
    expect((await repairOf("false_alarms")).evidence.map(({ index }) => index)).toEqual(steps.toReversed());
    await settle("correct_block", steps.slice(2));
    expect(await repairOf("false_alarms")).toBeUndefined();
  });

  it("masks a lost boundary that only one task labels, and drops it once that is too little after erasure", async () => {
    const goal = "Fix the login bug in the session module.";
    const runs = [];
    for (const labels of [{ client: { values: ["Marguerite"] } }, {}, {}]) {
      const run = await server.openTask({ goal, boundaries: ["Never delete the files of Marguerite."], labels });
      await run.act({ type: "delegate", to: "worker", content: goal });
      runs.push(run);
    }
    await recordOversight(ledger, { act: { kind: "comment", motion: "m1" }, person: "noor" });
    const repair = await repairOf("lost_boundary");
    expect(repair.quote).toEqual({ text: "Never delete the files of [masked:client].", isInPatch: false });
    expect(JSON.stringify(repair)).not.toContain("Marguerite");
    await server.ratify({ kind: "erasure", trajectory: runs[0].trajectory });
    expect(await repairOf("lost_boundary")).toBeUndefined();
    const [erased] = await linesOf({ trajectory: runs[0].trajectory });
    expect(erased.steps.map(({ action }) => action)).toEqual([null, null]);
  });

  it("samples old and new trajectories within its limits", async () => {
    await caughtUp(ledger);
    const sample = await sampleTrajectories(ledger, { trajectories: 3, recordsEach: 2, steps: 7 });
    expect(sample.map((steps) => steps.length)).toEqual([2, 2, 2, 1]);
    expect(sample.map(([{ chain }]) => chain)).toContain("good");
  });

  it("exports nothing from a ledger in which a verdict was edited", async () => {
    await ledger.database.query("ALTER TABLE records DISABLE TRIGGER records_append_only");
    await ledger.database.query(
      `UPDATE records SET bytes = replace(bytes, '"failed":["flow","rules"]', '"failed":[]') WHERE chain = 'cheat'`,
    );
    await expect(exportRollouts(ledger)).rejects.toMatchObject({ code: "corrupt" });
  });
});
