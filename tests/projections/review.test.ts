import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, it } from "vitest";
import { channelPlot, timePlot } from "../../components/overview/plots.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { dropProjections, readCursor } from "../../lib/ledger/projections/tables.ts";
import { runProjector } from "../../lib/server/run-projector.ts";
import { stepQuerySchema } from "../../lib/services/review/parse-filters.ts";
import { listSteps, listTrajectories } from "../../lib/services/review/list-activity.ts";
import { RANGES } from "../../lib/services/review/bucket-counts.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { reviewQueue, viewGroup } from "../../lib/services/review/read-queue.ts";
import { settle } from "../../lib/services/review/settle.ts";
import { listSettled } from "../../lib/services/review/list-settled.ts";
import { findStepIndexes } from "../../lib/ledger/projections/queries/steps.ts";
import { submitEvents } from "../../lib/services/ingest/submit-events.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { eventOf, foundTestLedger, signedBatch } from "../support/ledger.ts";
import { allRecords, KEY, openTask, remove, tell, write } from "./traffic.ts";

const HOUR = 3_600_000;

describeOnEmbedded("the review queue and the overview", (fresh) => {
  let [ledger, act] = [];
  let now = Date.UTC(2026, 0, 5, 9);
  const groupWhere = async (test) => (await reviewQueue(ledger)).groups.find(test);

  beforeAll(async () => {
    ledger = await foundTestLedger(await fresh(), {}, { clock: () => now });
    const labels = { patient: { values: ["Marta Okonkwo"], allow: [] } };
    act = await openTask(ledger, "monday", { goal: "Write to Marta Okonkwo.", labels });
    for (const path of ["tests/a.ts", "tests/unit/b.ts", "tests/c\0.ts"]) await act(remove(path));
    now += 9 * 24 * HOUR;
    await act(write("migrations/1.sql"));
    await act(write("src/a.ts"), { state: undefined });
    await act(tell("user", KEY));
    now += 7 * HOUR;
    await act(write("src/b.ts"), { state: undefined });
    await act({ type: "file.read", path: "src/b.ts" });
    const trial = await openTask(ledger, "trial-run", { agent: "trial" });
    await trial(tell("log", KEY));
    const opening = (goal) => [eventOf("e1", { type: "task", goal })];
    const send = (goal) =>
      submitEvents(ledger, signedBatch({ agent: "planner", trajectory: "signed", events: opening(goal) }));
    await send("One.");
    await expect(send("Another.")).rejects.toMatchObject({ code: "fork" });
  });
  afterAll(() => ledger.close());

  it("puts what happened first, groups by folder, and hides only the stale block that recovered", async () => {
    const queue = await reviewQueue(ledger);
    expect(queue.groups).toMatchObject([
      { kind: "realised", code: "audience", target: "to log", open: 1 },
      { kind: "fork", agent: "planner", open: 1 },
      { kind: "escalation", rule: "migrations", target: "write migrations/", open: 1 },
      { kind: "block", rule: "keep-tests", target: "delete tests/", open: 3 },
      { kind: "block", code: "no_state", open: 1 },
    ]);
    expect(queue).toMatchObject({ recovered: 1, open: { fork: 1, realised: 1, escalation: 1, block: 4 } });
    expect((await viewGroup(ledger, queue.groups[2].id)).steps).toMatchObject([{ motionStatus: "open" }]);
  });

  it.each(RANGES)("links each figure of the range %s to exactly its steps", async (range) => {
    const data = await overview(ledger, range);
    const plots = [...["verdict", "drift", "outcome"].map((name) => timePlot(data, name)), channelPlot(data)];
    const bars = plots.flatMap(({ columns }) => columns.flatMap(({ figures }) => Object.values(figures)));
    const figures = [...plots.flatMap(({ totals }) => Object.values(totals)), ...bars.filter(({ count }) => count > 0)];
    expect(plots[0].totals.block.count).toBe(range === "24h" || range === "7d" ? 2 : 5);
    for (const { href, count } of figures) {
      const filter = stepQuerySchema.parse(Object.fromEntries(new URL(href, "http://localhost").searchParams));
      expect((await findStepIndexes(ledger, filter)).count, href).toBe(count);
    }
  });

  it("counts the trajectories that an audit of answers would pass", async () => {
    expect((await overview(ledger, "all")).trajectories).toEqual({ all: 3, exposed: 2, unseen: 1 });
  });

  it("settles what the reviewer saw and not what came since, once, and lets that be corrected", async () => {
    const { id } = await groupWhere(({ rule }) => rule === "keep-tests");
    const seen = await viewGroup(ledger, id);
    const late = await act(remove("tests/late.ts"));
    const of = { group: id, before: seen.before };
    await settle(ledger, "noor", { disposition: "false_alarm", note: `MARTA OKONKWO, ${KEY}`, of });
    const record = (await allRecords(ledger)).at(-1);
    expect(record).toMatchObject({ person: "noor", steps: seen.steps.map(({ index }) => index).reverse() });
    expect((await viewGroup(ledger, id)).steps).toMatchObject([{ index: late.index }]);
    await expect(settle(ledger, "ada", { disposition: "incident", of })).rejects.toMatchObject({ code: "conflict" });

    await settle(ledger, "ada", { disposition: "incident", of: { disposition: record.index } });
    expect((await listSettled(ledger, {})).rows).toMatchObject([
      { disposition: "incident", count: 3, isReplaced: false },
      { disposition: "false_alarm", note: "[masked:patient], [masked:api-key]", isReplaced: true },
    ]);
    expect((await listSteps(ledger, { settled: record.index, review: "incident" })).count).toBe(3);
  });

  it.each([[0], [10 ** 9]])("refuses to settle record %i, which is no step", async (index) => {
    const size = ledger.head.tree.size;
    const settling = settle(ledger, "noor", { disposition: "incident", of: { steps: [2, index] } });
    await expect(settling).rejects.toThrow(`Record ${index} is no step or fork.`);
    expect(ledger.head.tree.size).toBe(size);
  });

  it("masks a goal", async () => {
    expect((await listTrajectories(ledger, { q: "monday" })).rows).toMatchObject([
      { goal: "Write to [masked:patient]." },
    ]);
  });

  it("undoes an edit to the projections with `holdfast rebuild`, while the ledger is open", async () => {
    const before = await reviewQueue(ledger);
    await ledger.database.query("DELETE FROM review_groups");
    expect((await reviewQueue(ledger)).groups).toEqual([]);
    const { status, stdout } = await runCliAsync(["rebuild", "--json", "--data", ledger.keyring.dataDir]);
    expect([status, JSON.parse(stdout)]).toEqual([0, { records: ledger.head.tree.size }]);
    expect(await reviewQueue(ledger)).toEqual(before);
  });

  it("catches up in the background, with no page open", async () => {
    await dropProjections(ledger.database);
    const stop = runProjector({ ledger });
    while ((await readCursor(ledger.database)).next < ledger.head.tree.size) await sleep(50);
    await stop();
    expect((await findStepIndexes(ledger, { rule: "keep-tests" })).count).toBe(4);
  });

  it("still answers when rows were altered into nonsense", async () => {
    const query = (sql) => ledger.database.query(sql);
    const { rows } = await listSteps(ledger, { trajectory: "trial-run" });
    await query("ALTER TABLE records DISABLE TRIGGER records_append_only");
    await query(
      `UPDATE records SET bytes = CASE WHEN "index" % 2 = 0 THEN '{' ELSE '{"kind":"step"}' END WHERE chain = 'trial-run'`,
    );
    expect(rows).toHaveLength(2);
    expect((await listSteps(ledger, { trajectory: "trial-run" })).rows).toEqual([]);
    expect((await listTrajectories(ledger, {})).rows).toHaveLength(3);
    await dropProjections(ledger.database);
    expect((await listTrajectories(ledger, {})).rows).toHaveLength(2);
  });

  it("splits a group of more than 10,000 over several records", async () => {
    const actions = [{ type: "task", goal: "Flood." }, ...Array(10_001).fill(remove("tests/x"))];
    const steps = actions.map((action, place) => ({ id: `s${place}`, agent: "trial", trajectory: "flood", action }));
    await submitObserved(ledger, { source: "import", steps });
    const { size } = await caughtUp(ledger, { patience: Infinity });
    const { id } = await groupWhere(({ open }) => open === 10_001);
    await settle(ledger, "noor", { disposition: "incident", of: { group: id, before: size } });
    const added = await ledger.store.rows({ from: size, to: ledger.head.tree.size });
    expect(added.map(({ bytes }) => JSON.parse(bytes).steps.length)).toEqual([10_000, 1]);
    await caughtUp(ledger, { patience: Infinity });
    expect(await groupWhere((group) => group.id === id)).toBeUndefined();
  });
});
