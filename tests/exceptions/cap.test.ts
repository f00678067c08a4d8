import { expect, onTestFinished, test, vi } from "vitest";
import { factsOf } from "../../lib/core/transitions/repeat.ts";
import { proposeException, proposeStep } from "../../lib/core/transitions/steps.ts";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { upgradeLedger } from "../../lib/ledger/write/upgrade.ts";
import { withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { listWaiting } from "../../lib/services/requests/list-requests.ts";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { ratify } from "../motions/support.ts";
import { vote, write } from "../projections/traffic.ts";
import { describeOnEachDatabase, describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { appendUnchecked, begin, delegateTo, expectVerifiedTwice, failuresOf, FINISH, HOUR, loop } from "./support.ts";
import { migration, newLedger, reject, releasedLedger } from "./support.ts";

const opened = (decisions) => decisions.filter(({ verdict }) => verdict === "escalate").length;
const recordOf = async (ledger, { index }) => (await ledger.store.record(index)).record;

describeOnEachDatabase("the cap on open exceptions", (fresh) => {
  test("holds over trajectories, helpers, concurrent steps and a restart", async () => {
    const location = await fresh();
    const first = await foundTestLedger(location);
    const acts = await Promise.all(Array.from({ length: 12 }, (_, n) => begin(first, `t${n}`)));
    for (const act of acts) await act(delegateTo("aide"));
    const runs = await Promise.all(acts.map((act, n) => loop(act, 10, n % 2 ? { agent: "aide" } : {})));
    expect(opened(runs.flat())).toBe(100);
    await first.close();

    const ledger = await openLedger(location);
    onTestFinished(() => ledger.close());
    const act = await begin(ledger, "late");
    const capped = await act(migration());
    expect([capped.verdict, capped.motion]).toEqual(["block", undefined]);
    expect(capped.reason).toMatch(/^Blocked: planner and its helpers already have 100 open exceptions/);
    const motions = runs.flat().flatMap(({ motion }) => motion ?? []);
    expect((await recordOf(ledger, capped)).waiting.toSorted()).toEqual(motions.toSorted());
    expect((await act({ ...migration(), content: "long ".repeat(40_000) })).verdict).toBe("block");
    await act(delegateTo("worker"));
    expect((await act(migration(), { agent: "worker", as: "worker" })).verdict).toBe("escalate");
    await expectVerifiedTwice(ledger);
    for (const trajectory of ["late", "t0"]) expect(await failuresOf(ledger, { trajectory })).toEqual([]);
  });
});

describeOnPostgres("the cap on open exceptions", (fresh) => {
  test("holds over replicas", async () => {
    const location = await fresh();
    const replicas = [await foundTestLedger(location), await openLedger(location), await openLedger(location)];
    onTestFinished(() => Promise.all(replicas.map((ledger) => ledger.close())));
    const acts = await Promise.all(Array.from({ length: 6 }, (_, n) => begin(replicas[n % 3], `t${n}`)));
    const runs = await Promise.all(acts.map((act) => loop(act, 20)));
    expect(opened(runs.flat())).toBe(100);
    await vote(replicas[0], runs[0][0].motion, "ada");
    expect(opened((await Promise.all(acts.map((act) => loop(act, 1)))).flat())).toBe(1);
    await expectVerifiedTwice(replicas[0]);
  });
});

describeOnEmbedded("the cap on open exceptions", (fresh) => {
  test("gives back the place of each that is decided, withdrawn, lapsed or expired", async () => {
    const { ledger, clock } = await newLedger(await fresh());
    const ending = await begin(ledger, "ending");
    const [brief, revoked] = [await begin(ledger, "brief", { expires: "1h" }), await begin(ledger, "revoked")];
    for (const one of [ending, brief, revoked]) await loop(one, 1);
    const act = await begin(ledger, "t");
    const { motion: exception } = await act(migration());
    const decisions = await loop(act, 97);
    expect(opened(decisions)).toBe(96);
    expect(await act(migration())).toMatchObject({ verdict: "escalate", motion: exception });

    for (const free of [
      () => vote(ledger, exception, "ada"),
      () => reject(ledger, decisions[0].motion),
      () => withdrawMotion(ledger, decisions[1].motion, credentialOf("planner")),
      () => ending(FINISH),
      () => (clock.now += HOUR),
      () => ratify(ledger, { kind: "revocation", target: { trajectory: "revoked", grant: "task" } }),
    ]) {
      await free();
      expect((await loop(act, 2)).map(({ verdict }) => verdict)).toEqual(["escalate", "block"]);
    }
    expect((await act(migration(), { exception })).verdict).toBe("admit");
    clock.now += (7 * 24 - 1) * HOUR;
    expect((await overview(ledger)).attention.exceptions).toBe(2);
    expect(opened(await loop(act, 100))).toBe(98);
    await expectVerifiedTwice(ledger);
  });

  test("asks nothing of the database for a step that opens none, and does not apply in a preview", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    await act(migration());
    const capped = (await loop(act, 100)).at(-1);
    const query = vi.spyOn(ledger.database, "query");
    for (const action of [write("a.txt"), { type: "file.delete", path: "tests/a" }, migration()]) await act(action);
    expect(query).not.toHaveBeenCalled();
    await loop(act, 1);
    expect(query).toHaveBeenCalled();
    const previewed = await whatIf(ledger, { policy: ledger.head.governance.policy, trajectory: "t" });
    expect([capped.verdict, previewed.get(capped.index).verdict]).toEqual(["block", "escalate"]);
  });

  test("is checked by the verifier, both ways", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    const decisions = await loop(act, 101);
    const capped = await recordOf(ledger, decisions.at(-1));
    const stepWith = (id, open) => (state, place) =>
      proposeStep({ ...state, openExceptions: () => open }, { ...factsOf(capped), id, action: id.repeat(64) }, place);
    const exception = (state, place, step) => proposeException(state, step, place);
    const tooMany = await appendUnchecked(ledger, "t", stepWith("a", []), exception);
    for (const { motion } of decisions.slice(0, 2)) await vote(ledger, motion, "ada");
    const closed = await appendUnchecked(ledger, "t", stepWith("b", capped.waiting));
    const repeated = await appendUnchecked(ledger, "t", stepWith("c", Array(100).fill(capped.waiting[50])));
    const invented = await appendUnchecked(
      ledger,
      "t",
      stepWith("d", ["m1", tooMany.motion, ...capped.waiting.slice(2)]),
    );
    const faulted = async (asked) => (await failuresOf(ledger, asked)).map(({ code, index }) => `${code} ${index}`);
    const all = [tooMany, closed, repeated, invented].map(({ index }) => `decision ${index}`);
    expect(await faulted()).toEqual(all);
    // A partial bundle cannot tell an invented exception from one of a trajectory that it leaves out.
    expect(await faulted({ trajectory: "t" })).toEqual(all.slice(0, 3));
  });

  test("leaves a released ledger's many open, lets them crowd out nobody, and opens no more", async () => {
    const ledger = await releasedLedger(await fresh());
    const act = await begin(ledger, "loop");
    expect(opened(await loop(act, 130))).toBe(130);
    const other = await begin(ledger, "other");
    await other(delegateTo("worker"));
    const wanted = [await other(migration()), await other(migration(), { agent: "worker", as: "worker" })];
    await upgradeLedger(ledger);
    expect((await act(migration())).verdict).toBe("block");

    const list = (await listWaiting(ledger, { viewer: "ben" })).answerable;
    expect(list.rows.map(({ id }) => id)).toEqual(expect.arrayContaining(wanted.map(({ motion }) => motion)));
    expect([list.rows.length, list.more]).toEqual([11, [{ agent: "planner", count: 121 }]]);
    const theirs = (await listWaiting(ledger, { viewer: "ben", agent: "planner" })).answerable;
    expect([theirs.rows.length, theirs.more]).toEqual([100, [{ agent: "planner", count: 31 }]]);
    expect((await overview(ledger)).attention).toMatchObject({
      exceptions: 132,
      waiting: [
        { agent: "planner", count: 131 },
        { agent: "worker", count: 1 },
      ],
    });
    await expectVerifiedTwice(ledger);
  });
});

test("scenarios and replays have no cap", () => {
  const gate = new MemoryGate(POLICY);
  const step = { agent: "planner", trajectory: "t" };
  const { state } = gate.submit({ ...step, id: "task", action: { type: "task", goal: "Do the work." } });
  const decisions = Array.from({ length: 101 }, (_, n) =>
    gate.submit({ ...step, id: `s${n}`, state, action: migration(n) }),
  );
  expect(opened(decisions)).toBe(101);
});
