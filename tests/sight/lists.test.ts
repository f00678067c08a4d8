// Every narrowed query against a slow twin, which filters the records themselves.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { BLOCK } from "../../lib/ledger/projections/bitmap-index.ts";
import { StepChanges } from "../../lib/ledger/projections/changes.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { namesSeen, rollups, totals } from "../../lib/ledger/projections/queries/counters.ts";
import { findStepIndexes } from "../../lib/ledger/projections/queries/steps.ts";
import { findTrajectories, trajectoriesInSight } from "../../lib/ledger/projections/queries/trajectories.ts";
import { reviewSubjectOf } from "../../lib/ledger/projections/review-subject.ts";
import { applyToSummary, emptySummary, trajectoryTagsOf } from "../../lib/ledger/projections/summary.ts";
import { submitEvents } from "../../lib/services/ingest/submit-events.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { reviewQueue } from "../../lib/services/review/read-queue.ts";
import { allRecords, KEY, openTask, remove, tell, write } from "../projections/traffic.ts";
import { describeOnEachDatabase, describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, eventOf, foundTestLedger, signedBatch } from "../support/ledger.ts";
import { AGENTS, as } from "./support.ts";

const [START, HOUR] = [Date.UTC(2026, 0, 5), 3_600_000];
const period = { from: "2026-01-05T14:30:00Z", to: "2026-01-06T15:10:00Z" };
const PEOPLE = {
  pat: [{ teams: ["payments"] }, ["planner"]],
  sue: [{ teams: ["support"] }, ["worker"]],
  tess: [{ teams: ["support"] }, ["worker", "trial"]],
  nemo: [{ teams: [] }, []],
  ivo: [{ period }, ["planner", "worker", "trial"]],
  pia: [{ teams: ["payments"], period }, ["planner"]],
};
const ACTIONS = [write("src/a.ts"), write("src/b.ts"), remove("tests/a.ts"), tell("user", KEY), tell("log", KEY)];

/** Sixteen trajectories, a few at a time, in which any agent or its helper may take a step. */
async function makeTraffic(ledger, tick) {
  let seed = 17;
  const pick = (items) => items[(seed = (seed * 48_271) % 2_147_483_647) % items.length];
  const [runs, states] = [[], {}];
  async function act(run, [caller, agent], action) {
    tick();
    const step = { id: `s${run.count++}`, agent, trajectory: run.id, state: states[caller], action };
    states[caller] = (await submitStep(ledger, credentialOf(caller), step)).state;
  }
  for (let place = 0; place < 16; place++) {
    const [agent, other] = [pick(Object.keys(AGENTS)), pick([...Object.keys(AGENTS), "helper"])];
    const run = { id: `run-${place}`, count: 0, actors: [[agent, agent]] };
    runs.push(run);
    await act(run, [agent, agent], { type: "task", goal: "Work.", project: `by-${agent}`, group: "batch" });
    await act(run, [agent, agent], { type: "delegate", to: other, content: "Help." });
    run.actors.push([other === "helper" ? agent : other, other]);
    for (const one of [run, pick(runs.slice(-4)), pick(runs.slice(-4))])
      await act(one, pick(one.actors), pick(ACTIONS));
    if (place % 3 === 0) await caughtUp(ledger);
    if (place !== 8) continue;
    const send = (goal) =>
      submitEvents(
        ledger,
        signedBatch({ agent: "worker", trajectory: "forked", events: [eventOf("e", { type: "task", goal })] }),
      );
    await send("One.");
    await expect(send("Two.")).rejects.toMatchObject({ code: "fork" });
  }
}

describeOnEachDatabase("what a limited viewer's queries give", (fresh) => {
  let [ledger, deeds] = [];

  beforeAll(async () => {
    let now = START;
    const people = Object.fromEntries(
      Object.entries(PEOPLE).map(([id, [limits]]) => [id, { access: "viewer", ...limits }]),
    );
    ledger = await foundTestLedger(await fresh(), { people, agents: AGENTS }, { clock: () => now });
    await makeTraffic(ledger, () => (now += 0.7 * HOUR));
    await caughtUp(ledger);
    deeds = (await allRecords(ledger)).filter(({ kind }) => kind === "step" || kind === "fork");
  });
  afterAll(() => ledger.close());

  describe.each(Object.keys(PEOPLE))("for %s", (person) => {
    let [view, seen, steps] = [];
    beforeAll(async () => {
      const [{ period }, agents] = PEOPLE[person];
      const isInPeriod = (time) => !period || (time >= Date.parse(period.from) && time < Date.parse(period.to));
      view = await as(ledger, person);
      seen = deeds.filter(({ caller, time }) => agents.includes(caller) && isInPeriod(Date.parse(time)));
      steps = seen.filter(({ kind }) => kind === "step");
      expect(seen.length).toBeLessThan(deeds.length);
      expect(seen.length > 0).toBe(person !== "nemo");
    });

    it("steps and searches, in full pages", async () => {
      const cases = [
        [{}, () => true],
        [{ verdict: "block" }, ({ verdict }) => verdict === "block"],
        [{ agent: "helper" }, ({ agent }) => agent === "helper"],
        [{ q: "src" }, ({ effect }) => effect.write],
        [{ q: "run-4" }, ({ chain }) => chain === "run-4"],
        [{ q: `#${deeds[30].index}` }, ({ index }) => index === deeds[30].index],
        [{ q: deeds[40].action }, ({ action }) => action === deeds[40].action],
      ];
      for (const [filter, test] of cases) {
        const wanted = steps
          .filter(test)
          .map(({ index }) => index)
          .reverse();
        const page = await findStepIndexes(view, filter, { limit: 5 });
        expect(page, JSON.stringify(filter)).toMatchObject({ rows: wanted.slice(0, 5), count: wanted.length });
      }
    });

    it("counters, charts and the filters' choices", async () => {
      const [all, ours] = [deeds.filter(({ kind }) => kind === "step"), steps].map((some) => {
        const changes = new StepChanges();
        for (const step of some)
          changes.apply(step, { index: step.index, time: Date.parse(step.time), bytes: "", leaf: "" });
        return changes.counters.rows();
      });
      const ever = (rows) => rows.filter(({ period }) => period === "ever");
      const counted = await totals(
        view,
        ever(all).map(({ name }) => name),
      );
      expect(counted).toEqual(
        new Map(
          ever(ours).map((row) => [
            row.name,
            { count: row.count, lastIndex: row.last_index, lastTime: new Date(row.last_time).toISOString() },
          ]),
        ),
      );
      for (const [period, from] of [
        ["hour", START + 20 * HOUR],
        ["day", 0],
      ]) {
        const charted = (await rollups(view, period, { from })).flatMap(({ start, counts }) =>
          Object.entries(counts).map(([name, count]) => `${start} ${name} ${count}`),
        );
        const wanted = ours.filter((row) => row.period === period && row.start >= from);
        expect(charted.sort()).toEqual(wanted.map(({ start, name, count }) => `${start} ${name} ${count}`).sort());
      }
      const distinct = (names) => [...new Set(names)].sort();
      expect(await namesSeen(view, "agent", 2)).toEqual(distinct(steps.map(({ agent }) => agent)).slice(0, 2));
      expect(await namesSeen(view, "project")).toEqual(distinct(steps.flatMap(({ terms }) => terms?.project ?? [])));
    });

    it("trajectories, as if they had only the steps in sight", async () => {
      const summaries = new Map(deeds.map(({ chain }) => [chain, undefined]));
      for (const deed of seen) {
        summaries.set(deed.chain, summaries.get(deed.chain) ?? emptySummary(deed, deed.agent));
        applyToSummary(summaries.get(deed.chain), deed, ledger.head.governance);
      }
      const twins = [...summaries.values()].filter(Boolean).reverse();
      const { rows } = await findTrajectories(view, {});
      expect(rows).toMatchObject(
        twins.map(({ id, steps, agents, verdicts, drift, rootAgent }) => ({
          id,
          steps,
          agents,
          verdicts,
          drift,
          rootAgent,
        })),
      );
      expect(rows.map(({ task }) => task)).toEqual(twins.map(({ task }) => task));
      expect(rows.some(({ hidden }) => hidden)).toBe(person !== "nemo");
      expect([...(await trajectoriesInSight(view, [...summaries.keys(), "none"])).keys()].sort()).toEqual(
        twins.map(({ id }) => id).sort(),
      );

      const whole = (await findTrajectories(ledger, {})).rows.flatMap(trajectoryTagsOf);
      const asked = [...new Set(whole)].flatMap((tag) => {
        const [, name, value] = /^trajectory\.(agent|drift|finding|project|person):(.*)/.exec(tag) ?? [];
        return name ? [[{ [name]: value }, (twin) => trajectoryTagsOf(twin).includes(tag)]] : [];
      });
      asked.push([{ group: "batch" }, ({ group }) => group], [{ q: "batch" }, ({ group }) => group]);
      asked.push([{ q: "tests" }, ({ id }) => steps.some(({ chain, effect }) => chain === id && effect.delete)]);
      expect(asked.length).toBeGreaterThan(15);
      for (const [filter, test] of asked) {
        const wanted = twins.filter(test).map(({ id }) => id);
        const first = await findTrajectories(view, filter, { limit: 2 });
        const rest = first.next ? (await findTrajectories(view, filter, { before: first.next })).rows : [];
        expect([first.count, ...[...first.rows, ...rest].map(({ id }) => id)], JSON.stringify(filter)).toEqual([
          wanted.length,
          ...wanted,
        ]);
      }
    });

    it("the review queue", async () => {
      const subjects = seen.flatMap((deed) => reviewSubjectOf(deed) ?? []).filter(({ check }) => check !== "fresh");
      const queue = await reviewQueue(view);
      const listed = queue.groups.flatMap(({ id: _id, open, ...subject }) => Array(open).fill(subject));
      const sorted = (some) => some.map((subject) => JSON.stringify(subject)).sort();
      expect(sorted(listed.filter(({ check }) => check !== "fresh"))).toEqual(sorted(subjects));
      for (const [kind, count] of Object.entries(queue.open))
        expect(count).toBe(listed.filter((one) => one.kind === kind).length);
    });
  });
});

describeOnEmbedded("a period that begins in a later block of the bitmaps", (fresh) => {
  it("lists and counts the trajectories that reach into it, and no others", async () => {
    let now = START;
    const people = { ivo: { access: "auditor", period }, tess: { access: "viewer" } };
    const ledger = await foundTestLedger(await fresh(), { people, agents: AGENTS }, { clock: () => now });
    const [resumed, skipping] = [await openTask(ledger, "resumed"), await openTask(ledger, "skipping")];
    await resumed(remove("tests/a.ts"));
    const filler = (_, id) => ({ id: `s${id}`, agent: "trial", trajectory: "filler", action: { type: "end" } });
    await submitObserved(ledger, { source: "import", steps: Array.from({ length: BLOCK }, filler) });
    await caughtUp(ledger, { patience: Infinity });
    now = Date.parse(period.from);
    const { index } = await resumed(write("src/a.ts"));
    now = Date.parse(period.to);
    await skipping(write("src/a.ts"));
    await caughtUp(ledger);
    const view = await as(ledger, "ivo");
    expect(await findTrajectories(view, { finding: "clean" })).toMatchObject({
      count: 1,
      rows: [{ id: "resumed", steps: 1, hidden: 2 }],
    });
    expect((await findTrajectories(view, { finding: "prevented" })).count).toBe(0);
    expect([...(await totals(view, ["kind:step"])).values()]).toMatchObject([{ count: 1, lastIndex: index }]);
    await ledger.close();
  });
});
