import { expect, test, vi } from "vitest";
import { answerFor, localDay } from "../../components/requests/choices.ts";
import { alikeSentence, needSentence, outcomeOf } from "../../components/requests/words.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { readInFull } from "../../lib/services/motions/read-in-full.ts";
import { listMotions } from "../../lib/services/motions/list-motions.ts";
import { listClosed, listWaiting } from "../../lib/services/requests/list-requests.ts";
import { readPulse } from "../../lib/services/requests/read-waiting.ts";
import { viewRequest, viewRequestedAction } from "../../lib/services/requests/view-request.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { begin, HOUR, migration, newLedger } from "../exceptions/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf } from "../support/ledger.ts";
import { answer, PAY, PROJECT, push, TEAM } from "./support.ts";

/** A page reads what it can in a moment, and a loaded machine may need longer. */
const projected = (ledger) => caughtUp(ledger, { patience: Infinity });

async function groupsFor(ledger, viewer) {
  await projected(ledger);
  const { own, answerable, others } = await listWaiting(ledger, { viewer });
  return [own, answerable, others].map(({ rows }) => rows.map(({ id }) => id));
}

describeOnEmbedded("the pages of requests", (fresh) => {
  test("put what each person can answer first, and say why they cannot answer the rest", async () => {
    const { ledger } = await newLedger(await fresh(), TEAM);
    const act = await begin(ledger, "t", { project: PROJECT });
    const [pushed, migrated, paid] = [
      (await act(push())).motion,
      (await act(migration())).motion,
      (await act(PAY)).motion,
    ];
    expect(await groupsFor(ledger, "dana")).toEqual([[pushed], [], [paid, migrated]]);
    expect(await groupsFor(ledger, "omar")).toEqual([[], [paid, migrated, pushed], []]);
    expect(await groupsFor(ledger, "ada")).toEqual([[], [migrated, pushed], [paid]]);
    expect((await listWaiting(ledger, { viewer: "dana" })).own.rows).toMatchObject([
      { summary: "git push origin main", agent: "planner", owner: "Dana", project: PROJECT },
    ]);
    expect((await listMotions(ledger, { viewer: "ada" })).open).toEqual([]);

    const position = async (id, person) => (await viewRequest(ledger, id, person)).open.viewer;
    expect(await position(pushed, "dana")).toEqual({ keys: TEAM.people.dana.keys, decides: true });
    expect((await position(pushed, "kim")).keys).toEqual([]);
    expect((await position(pushed, "noor")).whyNot).toMatch(/and the agent's owner. You are a reviewer/);
    expect((await position(migrated, "dana")).whyNot).toMatch(/your own agent/);
    expect((await position(paid, "ada")).whyNot).toBe("The policy leaves this one to Omar and ben.");
    expect((await position(paid, "omar")).decides).toBe(false);

    await answer(ledger, paid, "omar");
    expect(await groupsFor(ledger, "omar")).toEqual([[], [migrated, pushed], [paid]]);
    expect((await position(paid, "omar")).whyNot).toMatch(/^You approved it/);
    const { needs, viewer } = (await viewRequest(ledger, paid, "ben")).open;
    expect([needSentence(needs[0], false), viewer.decides]).toEqual(["It needs 1 more approval, from ben.", true]);
  });

  test("share one reading between tabs, whose state moves only with the requests", async () => {
    const { ledger, clock } = await newLedger(await fresh(), TEAM);
    const act = await begin(ledger, "t", { expires: "1h" });
    const pulse = () => ((clock.now += 1000), readPulse(ledger, "ben"));
    const { motion } = await act(PAY);
    await projected(ledger);
    const rows = vi.spyOn(ledger.store, "rows");
    const [first] = await Promise.all(Array.from({ length: 30 }, () => readPulse(ledger, "ben")));
    // One reading asks for the new votes, and for the latest of all.
    expect([first.count, rows.mock.calls.length]).toEqual([1, 2]);

    await act({ type: "file.read", path: "a.txt" });
    expect(await pulse()).toEqual(first);
    const held = readPulse(ledger, "ben", { seen: first.state });
    await answer(ledger, motion, "omar");
    clock.now += 1000;
    const voted = await held;
    expect([voted.count, voted.state === first.state]).toEqual([1, false]);
    await expect(readPulse(ledger, "ben", { seen: voted.state, shouldStop: () => true })).rejects.toThrow(
      "shutting down",
    );
    clock.now += HOUR;
    expect((await pulse()).count).toBe(0);
  });

  test("leave out a request while a later standing approval covers it", async () => {
    const { ledger, clock } = await newLedger(await fresh(), TEAM);
    const [first, second] = [
      await begin(ledger, "a", { project: PROJECT }),
      await begin(ledger, "b", { project: PROJECT }),
    ];
    const [{ motion, similar }, other] = [await first(push()), await second(push())];
    expect((await groupsFor(ledger, "dana"))[0]).toEqual([other.motion, motion]);
    const standing = { reach: "project", project: PROJECT, similar, until: new Date(clock.now + HOUR).toISOString() };
    await answer(ledger, motion, "dana", { vote: "approve", standing });
    expect((await groupsFor(ledger, "dana"))[0]).toEqual([]);
    expect((await overview(ledger)).attention.exceptions).toBe(0);
    await first(push());
    expect(outcomeOf(await viewRequest(ledger, motion, "dana")).text).toMatch(/has used the standing approval/);
    clock.now += HOUR;
    expect((await groupsFor(ledger, "dana"))[0]).toEqual([other.motion]);
  });

  test("show like actions, and say what became of each answer", async () => {
    const { ledger } = await newLedger(await fresh(), TEAM);
    const act = await begin(ledger, "t", { labels: { name: { values: ["Keller"], allow: ["file:**"] } } });
    const write = (content) => ({ ...migration(), content });
    const [approved, refused] = [(await act(write("a"))).motion, (await act(write("b"))).motion];
    await act(push());
    await answer(ledger, approved, "omar");
    await answer(ledger, refused, "omar", { vote: "reject", reason: "Not for Keller." });
    const { alike } = await viewRequestedAction(ledger, (await act(write("c"))).motion, "vera");
    expect(alikeSentence(alike)).toBe("It has asked 2 times before: 1 approved, 1 refused.");
    expect((await listClosed(ledger)).rows).toEqual(alike.rows);
    expect(alike.rows.map(({ answeredBy }) => answeredBy)).toEqual([["Omar"], ["Omar"]]);

    const view = (id) => viewRequest(ledger, id, "vera");
    expect((await view(refused)).refusal).toEqual({ by: "Omar", reason: "Not for [masked:name]." });
    expect(outcomeOf(await view(approved)).text).toMatch(/has not used it yet/);
    await act(write("a"), { exception: approved });
    expect(outcomeOf(await view(approved)).text).toMatch(/has used it/);
  });

  test("give a trajectory's salt only to those who sign, and the words of a no to no other agent", async () => {
    const { ledger } = await newLedger(await fresh(), TEAM);
    const act = await begin(ledger, "t");
    const [pushed, migrated] = [(await act(push())).motion, (await act(migration())).motion];
    const hasSalt = async (id, person) => {
      const views = [await viewRequestedAction(ledger, id, person), await readInFull(ledger, id, { person })];
      return views.map(({ escalated }) => "salt" in escalated).join();
    };
    expect([await hasSalt(pushed, "dana"), await hasSalt(migrated, "omar")]).toEqual(["true,true", "true,true"]);
    expect([await hasSalt(pushed, "vera"), await hasSalt(migrated, "dana")]).toEqual(["false,false", "false,false"]);

    await answer(ledger, pushed, "omar", { vote: "reject", reason: "Not before the merger." });
    const reasonFor = async (caller) => (await readInFull(ledger, pushed, caller)).refusal.reason;
    for (const caller of [credentialOf("planner"), { person: "vera" }]) {
      expect(await reasonFor(caller)).toBe("Not before the merger.");
    }
    expect(await reasonFor(credentialOf("worker"))).toBeUndefined();
  });

  test("give the words of a task's own rule, and mask a row", async () => {
    const { ledger } = await newLedger(await fresh(), TEAM);
    const rules = { ask: { text: "Ask before you mail Keller.", kind: "escalation", forbid: { call: ["mail"] } } };
    const act = await begin(ledger, "t", { rules, labels: { name: { values: ["Keller"], allow: ["tool:*"] } } });
    const { motion } = await act({ type: "tool", name: "mail", args: { to: "Keller" } });
    expect((await viewRequestedAction(ledger, motion, "vera")).escalated.reasons).toEqual([
      { rule: "the task's rule ask", text: "Ask before you mail [masked:name]." },
    ]);
    expect((await listWaiting(ledger, { viewer: "omar" })).answerable.rows[0].summary).toBe(
      'mail {"to":"[masked:name]"}',
    );
  });
});

test("a choice is signed only once it is complete, and never outlasts the offer", () => {
  const now = Date.parse("2030-01-10T12:00:00Z");
  const latest = { trajectory: "2030-01-17T12:00:00.000Z", project: "2030-04-10T12:00:00.000Z" };
  const chosen = (reach, day = "", reason = "") =>
    answerFor({ reach, day, reason }, { similar: "run x", project: "p", latest }, now);
  for (const day of ["", "2030-01-08", "2030-04-12"]) expect(chosen("project", day), day).toBeUndefined();
  expect(chosen("project", localDay(Date.parse(latest.project))).standing.until).toBe(latest.project);
  expect(chosen("trajectory").standing).toEqual({ reach: "trajectory", similar: "run x", until: latest.trajectory });
  expect([chosen("no", "", " \n"), chosen("no", "", " Later. ")]).toEqual([
    undefined,
    { vote: "reject", reason: "Later." },
  ]);
});
