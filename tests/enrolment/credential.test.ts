import { expect, test } from "vitest";
import { proposeRenewal } from "../../lib/core/governance/enrol.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { renewCredential } from "../../lib/services/enrolment/renew-credential.ts";
import { submitEvents } from "../../lib/services/ingest/submit-events.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { recoverySentences } from "../../lib/services/motions/explain-motion.ts";
import { expectVerifiedTwice, newLedger } from "../exceptions/support.ts";
import { HOUR, ratify, recover } from "../halts/support.ts";
import { openWriter, READ } from "../ledger/writers.ts";
import { describeOnEachDatabase, describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, eventOf, signedBatch } from "../support/ledger.ts";
import { copyOf } from "../support/rows.ts";
import { DAY, dead, enrol, FLEET, laptopAfter, logoutOf, newLaptop, personOf, renewalOf } from "./support.ts";
import { signedBy, signIn, work } from "./support.ts";

const amend = (ledger, patch) => ratify(ledger, { kind: "amendment", patch });

describeOnEachDatabase("an enrolled agent's credential", (fresh) => {
  test("is renewed only after a third of its lifetime, and a renewal serves once", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const laptop = await enrol(ledger);
    clock.now = Date.parse(laptop.renewAfter) - 1;
    expect((await renewCredential(ledger, renewalOf(laptop))).serial).toBe(0);
    const place = { index: 2, time: new Date(clock.now).toISOString() };
    expect(() => proposeRenewal(ledger.head.governance, renewalOf(laptop), place)).toThrow("too new");
    clock.now += 1;
    const renewed = await renewCredential(ledger, renewalOf(laptop));
    expect(Date.parse(renewed.expires) - Date.parse(laptop.expires)).toBe(10 * DAY);
    clock.now += 29 * DAY;
    expect(await renewCredential(ledger, renewalOf(laptop))).toEqual(renewed);
    expect([ledger.head.tree.size, ledger.head.governance.version]).toEqual([3, 1]);
    expect((await work(ledger, laptop)).opened.verdict).toBe("admit");
    await expectVerifiedTwice(ledger);
  });

  test("is rotated at once, also if the answer is lost, and then not for an hour", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const [laptop, next, third] = [await enrol(ledger), newLaptop(), newLaptop()];
    const events = [eventOf("task", { type: "task", goal: "Work." })];
    const report = (trajectory, { signer }) =>
      submitEvents(ledger, signedBatch({ agent: laptop.agent, trajectory, events, signer }));
    await report("before", laptop);
    const stolen = renewalOf({ ...laptop, signer: next.signer }, next);
    await expect(renewCredential(ledger, stolen)).rejects.toMatchObject({ code: "bad_signature" });
    const state = await renewCredential(ledger, renewalOf(laptop, next));
    expect(await renewCredential(ledger, renewalOf(laptop, next))).toEqual(state);
    await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("replaced"));
    await expect(report("after", laptop)).rejects.toMatchObject({ code: "bad_signature" });
    expect((await report("after", next)).decisions[0].verdict).toBe("admit");

    const rotated = { ...next, ...state };
    await expect(renewCredential(ledger, renewalOf(rotated, third))).rejects.toMatchObject({ code: "not_yet" });
    clock.now += HOUR;
    await expect(renewCredential(ledger, renewalOf(rotated, laptop))).rejects.toThrow("has had that key");
    await renewCredential(ledger, renewalOf(rotated, third));
    expect((await signIn(ledger, third)).agent).toBe(laptop.agent);
    await expectVerifiedTwice(ledger);
  });

  test("that was given up in lost records does not come back with the recovery", async () => {
    const location = await fresh();
    const { ledger } = await newLedger(location, FLEET);
    const [lost, rotated, kept] = [await enrol(ledger), await enrol(ledger), await enrol(ledger, "eli")];
    const putBack = await copyOf(ledger.database);
    await endAgent(ledger, { agent: lost.agent, person: "dana" });
    await renewCredential(ledger, renewalOf(rotated, newLaptop()));
    await enrol(ledger, "eli");
    await putBack();
    const { ledger: after } = await openWriter(location);
    await expect(enrol(after, "eli")).rejects.toMatchObject({ code: "halted" });
    const { body } = await recover(after);
    expect([body.revoke, body.end.toSorted()]).toEqual([[], [lost.agent, rotated.agent].sort()]);
    expect(recoverySentences(body).join()).toContain(`Agent ${lost.agent}, which ended`);
    for (const laptop of [lost, rotated]) await expect(signIn(after, laptop)).rejects.toThrow("the gate lost records");
    expect((await work(after, kept)).opened.verdict).toBe("admit");
    await enrol(after);
    await expectVerifiedTwice(after);
  });
});

describeOnEmbedded("an enrolled agent", (fresh) => {
  test("whose credential expired goes on as itself after a login by the same person, for the same role", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const laptop = await enrol(ledger);
    const credential = await signIn(ledger, laptop);
    const { trajectory, opened } = await work(ledger, laptop);
    clock.now = Date.parse(laptop.expires);
    const step = { id: "late", agent: laptop.agent, trajectory, state: opened.state, action: READ };
    await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("expired"));
    await expect(submitStep(ledger, credential, signedBy(laptop, step))).rejects.toMatchObject(dead("expired"));
    await expect(renewCredential(ledger, renewalOf(laptop))).rejects.toThrow("Run holdfast login");

    const strangers = [
      await enrol(ledger, "eli", { laptop: laptopAfter(laptop) }),
      await enrol(ledger, "dana", { laptop: laptopAfter(laptop), role: "reader" }),
      await enrol(ledger, "dana", { laptop: laptopAfter({ ...laptop, signer: newLaptop().signer }) }),
    ];
    expect(strangers.map(({ agent }) => agent)).not.toContain(laptop.agent);
    const again = await enrol(ledger, "dana", { laptop: laptopAfter(laptop) });
    expect(again.agent).toBe(laptop.agent);
    expect((await submitStep(ledger, await signIn(ledger, again), signedBy(again, step))).verdict).toBe("admit");
    await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("replaced"));

    await endAgent(ledger, logoutOf(again));
    await endAgent(ledger, logoutOf(again));
    expect((await enrol(ledger, "dana", { laptop: laptopAfter(again) })).agent).not.toBe(laptop.agent);
    await expectVerifiedTwice(ledger);
  });

  test("ends for good when its person, its place in `who`, its entry or its role goes", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const reader = FLEET.enrolment.reader;
    for (const patch of [
      { people: { dana: null }, enrolment: { reader: { who: ["eli"] } } },
      { people: { dana: { until: "2020-01-01" } } },
      { enrolment: { reader: { who: ["eli"] } } },
      { enrolment: { reader: null } },
      { enrolment: { reader: null }, roles: { reader: null } },
    ]) {
      const laptop = await enrol(ledger, "dana", { role: "reader" });
      await amend(ledger, patch);
      await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("ended"));
      const dana = { ...personOf("dana"), until: null };
      await amend(ledger, { people: { dana }, roles: FLEET.roles, enrolment: { reader } });
      await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("ended"));
      await expect(renewCredential(ledger, renewalOf(laptop, newLaptop()))).rejects.toMatchObject(dead("ended"));
    }
    await expectVerifiedTwice(ledger);
  });

  test("ends with all that it delegated when its person's date comes, even if that is moved afterwards", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const laptop = await enrol(ledger);
    await amend(ledger, { people: { dana: { until: new Date(clock.now + DAY).toISOString() } } });
    const { act, trajectory } = await work(ledger, laptop);
    const { state } = await act({ type: "delegate", to: "worker", content: "Help." });
    const help = async (id) =>
      (await submitStep(ledger, credentialOf("worker"), { id, agent: "worker", trajectory, state, action: READ }))
        .verdict;
    clock.now += DAY - 1;
    expect(await help("before")).toBe("admit");
    clock.now += 1;
    expect(await help("after")).toBe("block");
    await expect(signIn(ledger, laptop)).rejects.toThrow("its person left");
    await expect(enrol(ledger)).rejects.toMatchObject({ code: "bad_signature" });
    await amend(ledger, { people: { dana: { until: null } } });
    await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("ended"));
    expect(await help("later")).toBe("block");
    await expectVerifiedTwice(ledger);
  });

  test("has a shorter lifetime from its amendment on, and is not revived by a longer one", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const [idle, busy] = [await enrol(ledger), await enrol(ledger)];
    clock.now += 2 * DAY;
    await amend(ledger, { enrolment: { lead: { lifetime: "1d" } } });
    clock.now += DAY - 1;
    await renewCredential(ledger, renewalOf(busy));
    clock.now += 1;
    await amend(ledger, { enrolment: { lead: { lifetime: "90d" } } });
    await expect(signIn(ledger, idle)).rejects.toMatchObject(dead("expired"));
    expect((await work(ledger, busy)).opened.verdict).toBe("admit");
    await expectVerifiedTwice(ledger);
  });
});
