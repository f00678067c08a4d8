import { expect, test, vi } from "vitest";
import { Walk } from "../../lib/ledger/integrity/walk.ts";
import { ledgerIn } from "../../lib/ledger/open.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { listExceptions } from "../../lib/ledger/projections/queries/exceptions.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { storeSpans } from "../../lib/ledger/tables/spans.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { maskedContent } from "../../lib/services/privacy/mask-content.ts";
import { confirmDate, readClockJump } from "../../lib/services/retention/confirm-date.ts";
import { dropStraySpans } from "../../lib/services/retention/drop-stray-spans.ts";
import { expire, expireDue } from "../../lib/services/retention/expire-due.ts";
import { placeHold } from "../../lib/services/retention/place-hold.ts";
import { readKeeping, readRetention } from "../../lib/services/retention/read-retention.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { propose, ratify, recover, vote } from "../halts/support.ts";
import { READ, replicaOf } from "../ledger/writers.ts";
import { describeOnEachDatabase, describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { credentialOf, startTestServer } from "../support/ledger.ts";
import { behindTriggers } from "../support/rows.ts";
import { begin, DAY, erasedAmong, expectSound, sweep } from "./support.ts";

const codesOf = async ({ store }, { index }) => (await store.record(index)).record.findings?.map(({ code }) => code);
const dayOf = (time) => new Date(time).toISOString().slice(0, 10);

describeOnEachDatabase("retention's max", (fresh) => {
  test("erases a trajectory in every respect, from the moment that its last step is that old", async () => {
    const gate = await begin(await fresh(), { max: "3d" });
    const { ledger, open, send, pass, time } = gate;
    const { state } = await open("old", { labels: { patient: { values: ["Quill Marlowe"], allow: ["memory"] } } });
    const written = await send("old", "w", { type: "memory.write", key: "k", content: "Quill Marlowe" }, { state });
    const asked = await send("old", "m", { type: "file.write", path: "migrations/1.sql", content: "x" }, { state });
    await send("never-opened", "s", { type: "message", to: "user", content: "Hello." });
    const imported = { id: "t", agent: "stranger", trajectory: "imported", action: { type: "task", goal: "Old." } };
    await submitObserved(ledger, { source: "import", steps: [{ ...imported, time: "2001-01-01T00:00:00Z" }] });
    const reader = { state: (await open("reader")).state };
    await pass(1);
    expect((await send("reader", "r1", { type: "memory.read", key: "k" }, reader)).verdict).toBe("admit");
    const step = (await ledger.store.record(written.index)).record;
    expect((await maskedContent(ledger, step)).state).toBe("shown");

    await pass(2);
    time.now -= 1;
    expect(await sweep(ledger)).toBe(0);
    time.now += 1;
    const { root } = ledger.head.governance;
    expect(await sweep(ledger)).toBe(3);
    expect([ledger.head.governance.root, await sweep(ledger)]).toEqual([root, 0]);
    const late = await send("old", "late", { type: "message", to: "user", content: "Still here?" }, { state });
    expect(await codesOf(ledger, late)).toContain("erased");
    expect((await ledger.store.payloads([written.index, asked.index, late.index])).size).toBe(0);
    expect((await maskedContent(ledger, step)).state).toBe("erased");
    expect((await summaryOf(ledger, await foldChain(ledger, "old"))).status).toBe("erased");
    expect((await readKeeping(ledger, { trajectory: "old" })).erased).toMatchObject({ max: "3d" });
    await caughtUp(ledger);
    expect(await listExceptions(ledger)).toMatchObject([{ status: "expired", lapsed: "erased" }]);
    expect(await readRetention(ledger)).toMatchObject({
      due: [{ trajectory: "reader", time: new Date(time.now + DAY).toISOString() }],
      totals: { byRetention: 3, byMotion: 0 },
    });

    // A reader that is folded anew must not miss the labels that it inherited as if they were lost.
    await gate.real.close();
    const again = await gate.restart();
    const read = await again.send("reader", "r2", { type: "memory.read", key: "k" }, reader);
    expect(await codesOf(again.ledger, read)).toEqual(["source_lapsed"]);
    const walk = new Walk(again.ledger, again.ledger.head);
    while (!walk.isDone) await walk.advance();
    expect(walk.faults).toEqual([]);
    await expectSound(again.ledger);
    await expectSound(again.ledger, { trajectory: "reader" });
  });
});

describeOnEmbedded("retention", (fresh) => {
  test("yields to a step or a hold that comes at the same moment, and says what an amendment would erase", async () => {
    const { ledger, open, send, pass, hold, time } = await begin(await fresh(), {});
    const ids = Array.from({ length: 40 }, (_, number) => `t${number}`);
    const [{ state }] = await Promise.all(ids.map((id) => open(id)));
    await hold({ trajectory: "t39" });
    await pass(3);
    await open("young");
    const motion = await propose(ledger, { kind: "amendment", patch: { retention: { max: "2d" } } });
    expect((await viewMotion(ledger, motion.id)).erasesAtOnce).toEqual({ count: 39 });
    for (const authority of ["ben", "cy"]) await vote(ledger, authority, motion);

    const [step, erased] = await Promise.all([send("t0", "s", READ, { state }), expire(ledger, "t0", time.now)]);
    expect([step.verdict, erased]).toEqual(["admit", false]);
    const [held, expired] = await Promise.allSettled([hold({ trajectory: "t1" }), expire(ledger, "t1", time.now)]);
    expect(held.status === "fulfilled").toBe(!expired.value);
    expect(await sweep(ledger)).toBe(37);
    expect(await erasedAmong(ledger, ["t0", "t2", "t39", "young"])).toEqual(["t2"]);
    await expectSound(ledger);
  });

  test("counts a helper's steps, and no step of an agent that has no part in the trajectory", async () => {
    const { ledger, open, send, pass } = await begin(await fresh(), { min: "2d", max: "3d" });
    const ids = ["expires", "erased", "shared"];
    const [, , { state }] = await Promise.all(ids.map((id) => open(id)));
    await send("shared", "d", { type: "delegate", to: "worker", content: "Go on." }, { state });
    await caughtUp(ledger);
    await pass(2);
    for (const trajectory of ids)
      await submitStep(ledger, credentialOf("worker"), { id: "w", agent: "worker", trajectory, action: READ });
    await ratify(ledger, { kind: "erasure", trajectory: "erased" });
    await expect(propose(ledger, { kind: "erasure", trajectory: "shared" })).rejects.toThrow(/possible from/);
    await caughtUp(ledger);
    await pass(1);
    expect([await sweep(ledger), await erasedAmong(ledger, ids)]).toEqual([1, ["expires", "erased"]]);
    await expectSound(ledger);
  });

  test("ages an import from the command's clock, though it is dated when a server last ran", async () => {
    const { ledger, real, open, pass, time } = await begin(await fresh(), { min: "3d", max: "4d" });
    const stopped = time.now;
    const command = await ledgerIn(real, ledger.keyring, { clock: () => stopped + 5 * DAY, gateClock: () => stopped });
    const task = { id: "t", agent: "dev", trajectory: "imported", action: { type: "task", goal: "New." } };
    await submitObserved(command, { source: "import", steps: [task] });
    await open("later");
    await pass(5);
    await caughtUp(ledger);
    await expect(propose(ledger, { kind: "erasure", trajectory: "imported" })).rejects.toThrow(/from 2030-01-09/);
    expect(await expireDue(ledger)).toMatchObject({ erased: 1, again: stopped + 9 * DAY });
    expect(await erasedAmong(ledger, ["imported", "later"])).toEqual(["later"]);
    await pass(4);
    expect(await sweep(ledger)).toBe(1);
    await expectSound(ledger);
  });

  test("waits after a jump of the clock, through steps and restarts, until an authority confirms the date", async () => {
    const gate = await begin(await fresh(), { min: "30d", max: "40d" });
    const { time, pass } = gate;
    await gate.open("old");
    await pass(21);
    expect(await readClockJump(gate.ledger)).toBeUndefined();
    time.now += 30 * DAY;
    await gate.open("new");
    await gate.real.close();
    const { ledger } = await gate.restart();
    expect([await gate.follow(ledger), await sweep(ledger)]).toEqual([false, 0]);
    expect(await readClockJump(ledger)).toMatchObject({ since: "2030-01-22T00:00:00.000Z" });
    await expect(propose(ledger, { kind: "erasure", trajectory: "old" })).rejects.toThrow(/confirms the date/);

    const date = dayOf(time.now);
    await expect(confirmDate(ledger, { person: "noor", date })).rejects.toMatchObject({ code: "forbidden" });
    await expect(confirmDate(ledger, { person: "ada", date: "2030-01-22" })).rejects.toThrow(/clock says 2030-02-21/);
    await confirmDate(ledger, { person: "ada", date });
    await expect(confirmDate(ledger, { person: "ada", date })).rejects.toThrow(/nothing to confirm/);
    expect([await readClockJump(ledger), await sweep(ledger)]).toEqual([undefined, 1]);
    expect(await makeReport(ledger, { from: `${date}T00:00:00.000Z` })).toMatchObject({
      policy: { retention: { min: "30d", max: "40d" } },
      expiries: { rows: [{ day: date, count: 1 }] },
      confirmations: { rows: [{ since: "2030-01-22T00:00:00.000Z" }] },
    });
    await expectSound(ledger);
  });

  test("erases nothing during a halt, and ages what a wrong clock dated from the recovery", async () => {
    const { ledger, open, time, pass } = await begin(await fresh(), { max: "2d" });
    const start = time.now;
    await open("old");
    time.now += 365 * DAY;
    await open("misdated");
    time.now = start + 3 * DAY;
    expect([ledger.halts.length, await sweep(ledger)]).toEqual([1, 0]);
    await recover(ledger);
    await pass(1);
    expect(await sweep(ledger)).toBe(1);
    await pass(1);
    await sweep(ledger);
    expect(await erasedAmong(ledger, ["old", "misdated"])).toEqual(["old", "misdated"]);
    await expectSound(ledger);
  });

  test("leaves an altered trajectory alone, and deletes spans that never became steps unless they are held", async () => {
    const { ledger, real, open, pass, hold } = await begin(await fresh(), { max: "1d" });
    const [altered] = [await open("altered"), await open("sound")];
    await behindTriggers(real, `UPDATE records SET bytes = replace(bytes, 'planner', 'plannex') WHERE "index" = $1`, [
      altered.index,
    ]);
    for (const caller of ["planner", "worker"])
      await storeSpans(ledger, caller, [{ trace: "a", id: "b", parent: "c" }]);
    await hold({ agent: "worker" });
    await pass(2);
    const callers = async () => (await real.query("SELECT caller FROM waiting_traces")).map(({ caller }) => caller);
    await dropStraySpans(ledger);
    expect(await callers()).toHaveLength(2);
    await real.query("UPDATE waiting_traces SET last_arrival = now() - interval '2 days'");
    await dropStraySpans(ledger);
    expect([await callers(), await real.query("SELECT trajectory FROM waiting_spans")]).toEqual([
      ["worker"],
      [{ trajectory: "a@worker" }],
    ]);

    const restarted = await ledgerIn(real, ledger.keyring, { clock: () => ledger.now });
    await caughtUp(restarted);
    expect(await expireDue(restarted)).toMatchObject({ erased: 1, damaged: 1 });
    expect(await erasedAmong(restarted, ["altered", "sound"])).toEqual(["sound"]);
  });

  test("runs by itself in a server that was founded with it", async () => {
    const server = await startTestServer(await fresh(), { retention: { max: "1s" } });
    try {
      const { trajectory } = await server.openTask();
      const expectErased = (id) =>
        vi.waitFor(async () => expect(await erasedAmong(server.ledger, [id])).toEqual([id]), { timeout: 20_000 });
      await expectErased(trajectory);
      const hold = await placeHold(server.ledger, "noor", { target: { agent: "trial" }, reason: "An inquiry." });
      const held = await server.openTask({}, { agent: "trial" });
      await expectErased((await server.openTask()).trajectory);
      expect(await erasedAmong(server.ledger, [held.trajectory])).toEqual([]);
      await ratify(server.ledger, { kind: "release", hold: hold.id });
      await expectErased(held.trajectory);
    } finally {
      await server.close();
    }
  });
});

describeOnPostgres("retention on two replicas", (fresh) => {
  test("erases each trajectory once, and the replica that had it in memory knows", async () => {
    const location = await fresh();
    const first = await begin(location, { max: "1d" });
    const second = await first.restart(replicaOf(location));
    const ids = Array.from({ length: 40 }, (_, number) => `t${number}`);
    const [{ state }] = await Promise.all(ids.map((id) => second.open(id)));
    await first.pass(2);
    await first.ledger.currentHead();
    await expire(first.ledger, "t0", first.time.now);
    expect(await codesOf(second.ledger, await second.send("t0", "s", READ, { state }))).toContain("erased");
    await Promise.all([sweep(first.ledger), sweep(second.ledger)]);
    expect(await first.ledger.store.rows({ kinds: ["expiry"] })).toHaveLength(40);
    await expectSound(first.ledger);
  });
});
