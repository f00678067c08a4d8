import { Readable } from "node:stream";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkedDigest, withRevealedBody } from "../../lib/authoring/check-motion.ts";
import { groupIdOf, reviewSubjectOf } from "../../lib/ledger/projections/review-subject.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { readAgent } from "../../lib/services/agents/read-agent.ts";
import { listApprovals } from "../../lib/services/approvals/list-approvals.ts";
import { exportCsv } from "../../lib/services/evidence/export-csv.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { exportRollouts } from "../../lib/services/learning/export-rollouts.ts";
import { rolloutGroups } from "../../lib/services/learning/group-rollouts.ts";
import { listRepairs } from "../../lib/services/learning/list-repairs.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { draftFromStep } from "../../lib/services/motions/draft-from-step.ts";
import { impactOfDraft } from "../../lib/services/motions/preview-impact.ts";
import { readInFull } from "../../lib/services/motions/read-in-full.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { listClosed, listWaiting } from "../../lib/services/requests/list-requests.ts";
import { revealToSign } from "../../lib/services/requests/reveal-to-sign.ts";
import { viewRequest, viewRequestedAction } from "../../lib/services/requests/view-request.ts";
import { filterChoices, listSteps, listTrajectories } from "../../lib/services/review/list-activity.ts";
import { listSettled } from "../../lib/services/review/list-settled.ts";
import { reviewQueue, viewGroup } from "../../lib/services/review/read-queue.ts";
import { settle } from "../../lib/services/review/settle.ts";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { oversightOf } from "../../lib/services/steps/oversee-step.ts";
import { rowsOf } from "../../lib/services/trajectories/list-rows.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { openTask, propose, ratify } from "../motions/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf, foundTestLedger, POLICY, SIGNERS } from "../support/ledger.ts";
import { observe, task } from "../trajectory/support.ts";

const NO_KEEPING = { kind: "amendment", patch: { rules: { "keep-tests": null } } };
const recordAt = async (ledger, index) => (await ledger.store.record(index)).record;

describeOnEmbedded("a value that is labelled after it was recorded", (fresh) => {
  let ledger;
  beforeAll(async () => {
    const lead = { scope: { ...POLICY.roles.lead.scope, fetch: ["*.example"] } };
    ledger = await foundTestLedger(await fresh(), {
      roles: { lead },
      rules: { ...POLICY.rules, migrations: { ...POLICY.rules.migrations, ownerApproves: true } },
      people: { ...POLICY.people, vera: { access: "viewer", keys: [SIGNERS.worker.publicKey] } },
      agents: { planner: { ...POLICY.agents.planner, owner: "vera" } },
    });
  });
  afterAll(() => ledger.close());

  /** Puts the value in every place of a record that an agent can fill. */
  async function plant(value) {
    const run = await openTask(ledger, {
      project: `p-${value}`,
      group: `g-${value}`,
      reserved: { read: [`${value}/*`] },
    });
    const steps = [run.opened];
    for (const action of [
      { type: "file.delete", path: `tests/${value}.py` },
      { type: "http", method: "GET", url: `https://${value}.clinic.test/` },
      { type: "http", method: "GET", url: `https://${value}.lab.test/` },
      { type: "shell", command: `cat notes/${value}/a.txt && pytest ${value}` },
      { type: "memory.write", key: `about-${value}`, content: "Nothing." },
      { type: "delegate", to: "helper", scope: { write: [`${value}/**`] } },
      { type: "file.write", path: `migrations/${value}.sql` },
      { type: "file.write", path: `migrations/${value}/2.sql` },
    ])
      steps.push(await run.act(action));
    const [approved, open] = steps.slice(-2);
    const until = new Date(Date.now() + 3_600_000).toISOString();
    const standing = { reach: "project", similar: approved.similar, project: `p-${value}`, until };
    const { answer } = await readMotion(ledger, approved.motion);
    await castVote(ledger, approved.motion, ballotOf("ben", answer, "approve", { standing }));
    steps.push(await run.act({ type: "file.write", path: `migrations/${value}.sql`, content: "again" }));
    await settle(ledger, "noor", { disposition: "false_alarm", of: { steps: [steps[1].index, steps[3].index] } });
    return { run, steps, blocked: steps[1], fetched: steps[2], approved, open };
  }

  async function pagesOf({ run, steps, approved, open }, cited) {
    const { trajectory } = run;
    const [queue, fold] = [await reviewQueue(ledger), await foldChain(ledger, trajectory)];
    const lines = async (asked) => Readable.from((await asked).lines).toArray();
    const each = (items, read) => Promise.all(items.map(read));
    let impact;
    do impact = await impactOfDraft(ledger, NO_KEEPING);
    while (!impact.isDone);
    const requests = [approved.motion, open.motion];
    return {
      steps: await listSteps(ledger, {}),
      trajectories: await listTrajectories(ledger, {}),
      filters: await filterChoices(ledger),
      queue,
      groups: await each(queue.groups, ({ id }) => viewGroup(ledger, id)),
      settled: await listSettled(ledger, {}),
      outline: await rowsOf(ledger, fold, 0),
      summary: await summaryOf(ledger, fold),
      accounts: await each(steps, ({ index }) => accountOf(ledger, index)),
      today: await each(steps, async ({ index }) => judgedToday(ledger, await recordAt(ledger, index))),
      drafts: await each(steps, ({ index }) => draftFromStep(ledger, index)),
      impact,
      motion: await viewMotion(ledger, cited),
      waiting: await listWaiting(ledger, { viewer: "ben" }),
      closed: await listClosed(ledger),
      requests: await each(requests, (id) => viewRequest(ledger, id, "ben")),
      actions: await each(requests, (id) => viewRequestedAction(ledger, id, "ben")),
      api: await each(requests, (id) => readInFull(ledger, id, credentialOf("planner"))),
      approvals: [await listApprovals(ledger), await listApprovals(ledger, { ended: true })],
      agent: await readAgent(ledger, "helper").catch(() => null),
      report: await makeReport(ledger),
      csv: await lines(exportCsv(ledger, { table: "steps", asked: { trajectory }, content: true })),
      rollouts: await lines(exportRollouts(ledger, { asked: { trajectory } })),
      learning: await rolloutGroups(ledger),
      repairs: await listRepairs(ledger),
    };
  }

  const showing = (pages, value) => Object.keys(pages).filter((name) => JSON.stringify(pages[name]).includes(value));

  async function confirmed(value) {
    const queries = [`tests/${value}.py`, `${value}.py`, `notes/${value}`, `https://${value}.clinic.test/`];
    const counts = [];
    for (const q of queries)
      counts.push((await listSteps(ledger, { q })).count, (await listTrajectories(ledger, { q })).count);
    for (const filter of [{ project: `p-${value}` }, { group: `g-${value}` }, { q: `g-${value}` }])
      counts.push((await listTrajectories(ledger, filter)).count);
    return [...counts, (await rolloutGroups(ledger, `g-${value}`)).selected.size];
  }

  const labelled = (value) => ({ patient: { values: [value], allow: ["memory"] } });
  const WAYS = {
    "an amendment": (_, value) =>
      ratify(ledger, {
        kind: "amendment",
        patch: { labels: { case: { patterns: [`${value.slice(0, 3)}[a-z]{4,}`] } } },
      }),
    "a later task": (run, value) => run.act({ type: "task", goal: "Again.", labels: labelled(value) }),
    "a memory read": async (run, value) => {
      await (
        await openTask(ledger, { labels: labelled(value) })
      ).act({ type: "memory.write", key: "who", content: value });
      await run.act({ type: "memory.read", key: "who" });
    },
  };

  describe.each([
    ["an amendment", "qzxwarble"],
    ["a later task", "thistlewick"],
    ["a memory read", "marrowgate"],
  ])("by %s", (way, value) => {
    let [planted, cited] = [];

    test("is on no page and confirmed by no search, though it was before", async () => {
      planted = await plant(value);
      const cites = [{ trajectory: planted.run.trajectory, step: planted.blocked.id }];
      cited = (await propose(ledger, { kind: "amendment", patch: { name: way.replaceAll(" ", "-") }, cites })).id;
      // This also fills every cache.
      const before = await pagesOf(planted, cited);
      expect(showing({ ...before, repairs: value }, value)).toEqual(Object.keys(before));
      expect(await confirmed(value)).toEqual(Array(12).fill(1));

      await WAYS[way](planted.run, value);
      const after = await pagesOf(planted, cited);
      expect(showing(after, value)).toEqual([]);
      expect(await confirmed(value)).toEqual(Array(12).fill(0));
      const { index } = planted.blocked;
      expect(after.impact.admits.steps.find((step) => step.index === index).effect).toMatch(
        /^delete tests\/\[masked:\w+\]\.py$/,
      );
      expect((await listSteps(ledger, { q: "tests" })).rows.map((row) => row.index)).toContain(index);
    });

    test("cannot be tested against a hash", async () => {
      const fetched = await recordAt(ledger, planted.fetched.index);
      const key = groupIdOf(JSON.stringify(reviewSubjectOf(fetched)));
      expect((await listSteps(ledger, { group: key })).count).toBe(0);
      await expect(viewGroup(ledger, key)).rejects.toMatchObject({ code: "not_found" });
      expect((await listSteps(ledger, { group: String(fetched.index) })).count).toBe(1);
      const asked = await recordAt(ledger, planted.open.index);
      const pages = [await accountOf(ledger, fetched.index), await accountOf(ledger, asked.index)];
      const shown = JSON.stringify([
        pages,
        await reviewQueue(ledger),
        await readInFull(ledger, asked.motion, { person: "vera" }),
      ]);
      for (const hash of [key, fetched.action, asked.action]) expect(shown).not.toContain(hash);
      expect(pages[0]).toMatchObject({ isHashWithheld: true, inclusion: { isValid: true } });
    });

    test("leaves an open request to those who may reveal, who can still check what they sign", async () => {
      const id = planted.open.motion;
      expect((await viewRequest(ledger, id, "vera")).open.viewer.whyNot).toMatch(/may reveal/);
      await expect(revealToSign(ledger, { id, person: "vera" })).rejects.toMatchObject({ code: "forbidden" });
      const { motion, open } = await viewRequest(ledger, id, "ben");
      expect([motion.isMasked, open.offer]).toEqual([true, undefined]);
      const { body } = await revealToSign(ledger, { id, person: "ben" });
      expect(await oversightOf(ledger, await recordAt(ledger, planted.open.index))).toMatchObject([
        { kind: "reveal", person: "ben" },
      ]);
      expect(() => withRevealedBody(motion, NO_KEEPING)).toThrow("another request");
      const digest = checkedDigest(withRevealedBody(motion, body));
      expect((await castVote(ledger, id, ballotOf("ben", { digest }))).status).toBe("ratified");
    });

    test("stays hidden once its trajectory is erased", async () => {
      await ratify(ledger, { kind: "erasure", trajectory: planted.run.trajectory });
      expect(showing(await pagesOf(planted, cited), value)).toEqual([]);
      expect(await confirmed(value)).toEqual(Array(12).fill(0));
    });
  });

  test("is left out of a search's count, however far back it lies", async () => {
    const read = (path) => ({ type: "file.read", path });
    const [{ chain }] = await observe(ledger, [task(), read("larkspur/a")]);
    await observe(ledger, [task({ labels: labelled("larkspur") })], { trajectory: chain, from: 2 });
    await observe(ledger, [task(), read("hollyhock/7")]);
    await observe(ledger, [task(), ...Array(110).fill({ type: "shell", command: "cat larkspur/b hollyhock/b" })]);
    await ratify(ledger, { kind: "amendment", patch: { labels: { plot: { patterns: ["hollyhock/[0-9]"] } } } });
    for (const q of ["larkspur", "hollyhock"]) expect((await listSteps(ledger, { q })).count).toBe(110);
  });

  test("stays hidden when a memory entry's writer is erased, and then its reader", async () => {
    const writer = await openTask(ledger, { labels: labelled("Fennimore") });
    await writer.act({ type: "memory.write", key: "whose", content: "Fennimore" });
    const run = await openTask(ledger);
    await run.act({ type: "memory.read", key: "whose" });
    await ratify(ledger, { kind: "erasure", trajectory: writer.trajectory });
    const { index } = await run.act({ type: "file.read", path: "Fennimore.txt" });
    await ratify(ledger, { kind: "erasure", trajectory: run.trajectory });
    expect((await accountOf(ledger, index)).record.effect.read).toEqual(["[masked:patient]"]);
  });

  test("is not found by a request that names a guess", async () => {
    const write = { type: "file.write", path: "migrations/Oddfellow.sql" };
    const run = await openTask(ledger);
    await run.act(write);
    const { motion } = await (await openTask(ledger)).act(write);
    const alike = async () => (await viewRequestedAction(ledger, motion, "vera")).alike.count;
    expect(await alike()).toBe(1);
    await WAYS["a later task"](run, "Oddfellow");
    expect(await alike()).toBe(0);
  });

  test("is not given away by its place in a rule that everybody can read", async () => {
    const run = await openTask(ledger, { labels: labelled("never deleted") });
    const { index } = await run.act({ type: "file.delete", path: "tests/a.py" });
    expect((await accountOf(ledger, index)).reason).toContain("Tests are never deleted.");
  });

  test("stays masked once its label is dropped, which masks no request made after that", async () => {
    const ask = async (path) => (await (await openTask(ledger)).act({ type: "file.write", path })).motion;
    const earlier = await ask("migrations/zz2031.sql");
    await ratify(ledger, { kind: "amendment", patch: { labels: { wide: { patterns: ["zz\\d{4}"], allow: [] } } } });
    await ratify(ledger, { kind: "amendment", patch: { labels: { wide: null } } });
    expect((await viewRequest(ledger, earlier, "vera")).step.effect).toBe("write migrations/[masked:wide].sql");
    const { motion, open } = await viewRequest(ledger, await ask("migrations/zz2032.sql"), "vera");
    expect([motion.isMasked, open.viewer.whyNot, open.whyOnlyOnce]).toEqual([undefined, undefined, undefined]);

    const run = await openTask(ledger);
    const late = await run.act({ type: "file.write", path: "migrations/Thistlewood.sql" });
    await WAYS["a later task"](run, "Thistlewood");
    expect((await viewRequest(ledger, late.motion, "vera")).motion.isMasked).toBe(true);
  });

  test("an erasure leaves the paths of a trajectory whose labels came first", async () => {
    const run = await openTask(ledger, { labels: labelled("Quillfeather") });
    const { index } = await run.act({ type: "file.read", path: "docs/Quillfeather.md" });
    await ratify(ledger, { kind: "erasure", trajectory: run.trajectory });
    expect(await accountOf(ledger, index)).toMatchObject({
      isHashWithheld: false,
      record: { effect: { read: ["docs/*.md"] } },
    });
  });
});
