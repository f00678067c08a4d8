import { expect, test } from "vitest";
import { loginCode, readLoginCode } from "../../lib/gate/login-code.ts";
import { proposeEnrolment } from "../../lib/core/governance/enrol.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { ENROLLED_ID, LAPTOP_NAME, laptopName } from "../../lib/core/records/enrolment.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { confirmLogin, denyLogin } from "../../lib/services/enrolment/answer-login.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { offerLogin } from "../../lib/services/enrolment/offer-login.ts";
import { pollLogin } from "../../lib/services/enrolment/start-login.ts";
import { expectVerifiedTwice, failuresOf, newLedger, verifyByTheDocs } from "../exceptions/support.ts";
import { propose } from "../halts/support.ts";
import { openWriter, READ, replicaOf } from "../ledger/writers.ts";
import { describeOnEachDatabase, describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, POLICY } from "../support/ledger.ts";
import { confirmationOf, enrol, FLEET, KEYS, logoutOf, newLaptop, start, work } from "./support.ts";

describeOnEachDatabase("a login", (fresh, kind) => {
  test("starts on one server, is confirmed on another, and leaves the policy as it was", async () => {
    const location = await fresh();
    const { ledger } = await newLedger(location, FLEET);
    const { ledger: other } = await openWriter(kind === "postgres" ? replicaOf(location) : location);
    const { policy } = ledger.head.governance;
    const laptop = newLaptop({ name: "danas-air", role: "reader" });
    const started = await start(ledger, laptop);
    expect(started.url).toBe(`https://gate.example/enrol?code=${loginCode(laptop.held)}`);
    expect(await start(other, laptop)).toEqual(started);
    expect(await pollLogin(other, started.code)).toEqual({ status: "pending" });
    await expect(work(ledger, laptop)).rejects.toThrow("run holdfast login");

    const offer = await offerLogin(other, started.code.toLowerCase().replace("-", " "), "dana");
    expect(offer.roles.map(({ role }) => role)).toEqual(["reader", "lead"]);
    const credential = await confirmLogin(other, started.code, confirmationOf(offer));
    expect(credential).toMatchObject({ person: "dana", role: "lead", name: "danas-air", key: laptop.held.key });
    expect(credential.agent).toMatch(/^dana@lead-[0-9a-f]{8}$/);
    expect(await confirmLogin(ledger, started.code, confirmationOf(offer))).toEqual(credential);
    expect(await pollLogin(ledger, started.code)).toEqual({ status: "enrolled", credential });

    const { act, trajectory } = await work(ledger, { ...laptop, ...credential });
    expect((await act(READ)).verdict).toBe("admit");
    expect((await act({ type: "file.delete", path: "tests/a.ts" })).rules).toEqual(["keep-tests"]);
    const { governance } = (await openWriter(location)).ledger.head;
    expect([governance.version, governance.policy, governance.enrolled.size]).toEqual([1, policy, 1]);
    await expectVerifiedTwice(ledger);
    expect(await failuresOf(ledger, { trajectory })).toEqual([]);
  });

  test("is limited for each address, until the open ones expire", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    for (let count = 0; count < 100; count++) await start(ledger, newLaptop());
    await expect(start(ledger, newLaptop())).rejects.toMatchObject({ code: "busy" });
    await start(ledger, newLaptop(), "elsewhere");
    clock.now += 10 * 60_000;
    await start(ledger, newLaptop());
    expect(ledger.head.tree.size).toBe(1);
  });
});

describeOnEmbedded("a login is refused", (fresh) => {
  test("for any terms but those that were signed, once denied, and after ten minutes", async () => {
    const { ledger, clock } = await newLedger(await fresh(), FLEET);
    const { code } = await start(ledger, newLaptop({ name: "air" }));
    const offer = await offerLogin(ledger, code, "dana");
    const { held } = newLaptop();
    const others = [{ key: held.key }, { token: held.token }, { ledger: "0".repeat(64) }, { name: "pro" }];
    for (const confirmation of [
      ...[...others, { until: "2099-01-01T00:00:00.000Z" }].map((other) => confirmationOf({ ...offer, ...other })),
      { ...confirmationOf(offer, "reader"), role: "lead" },
      { ...confirmationOf(offer), person: "eli" },
      confirmationOf(offer, "lead", KEYS.planner),
    ]) {
      await expect(confirmLogin(ledger, code, confirmation)).rejects.toMatchObject({ code: "bad_signature" });
    }
    const elis = await offerLogin(ledger, code, "eli");
    expect(elis.roles.map(({ role }) => role)).toEqual(["lead"]);
    await expect(confirmLogin(ledger, code, confirmationOf(elis, "reader"))).rejects.toThrow("does not let eli");

    clock.now = Date.parse(offer.until);
    expect((await pollLogin(ledger, code)).status).toBe("expired");
    await expect(confirmLogin(ledger, code, confirmationOf(offer))).rejects.toThrow("has expired");
    const denied = await start(ledger, newLaptop());
    await denyLogin(ledger, denied.code);
    const late = confirmationOf(await offerLogin(ledger, denied.code, "dana"));
    await expect(confirmLogin(ledger, denied.code, late)).rejects.toThrow("was denied");
    expect((await pollLogin(ledger, denied.code)).status).toBe("denied");
    expect(ledger.head.tree.size).toBe(1);
  });

  test("for a key that the laptop does not hold, and for a key or token that the ledger has had", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    await expect(start(ledger, newLaptop({ key: newLaptop().held.key }))).rejects.toThrow("The proof is not signed");
    const planners = { key: KEYS.planner.publicKey, token: credentialOf("planner").token };
    const proof = KEYS.planner.sign(`holdfast/possession/v1\n${planners.key}\n${planners.token}`);
    await expect(start(ledger, { request: { ...planners, proof } })).rejects.toMatchObject({ code: "conflict" });

    const laptop = await enrol(ledger);
    const { record } = await ledger.store.record(1);
    await endAgent(ledger, logoutOf(laptop));
    await expect(start(ledger, laptop)).rejects.toMatchObject({ code: "conflict" });
    expect(() => proposeEnrolment(ledger.head.governance, record, { ...record, index: 3 })).toThrow("has had that key");
    const patch = { people: { vera: { keys: [laptop.key] } }, agents: { worker: { tokens: [laptop.held.token] } } };
    await expect(propose(ledger, { kind: "amendment", patch })).rejects.toThrow("of an enrolled agent");
  });

  test("past `most`, until its person ends an agent", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const [first, second] = [await enrol(ledger), await enrol(ledger)];
    await expect(enrol(ledger)).rejects.toThrow("as many agents of role lead as the policy allows (2)");
    await enrol(ledger, "eli");
    await enrol(ledger, "dana", { role: "reader" });
    const { agent } = first;
    await expect(endAgent(ledger, { agent, person: "eli" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(endAgent(ledger, { ...logoutOf(second), agent })).rejects.toMatchObject({ code: "bad_signature" });
    await endAgent(ledger, { agent, person: "dana" });
    await endAgent(ledger, { agent: second.agent, person: "ben" });
    expect([first.agent, second.agent]).not.toContain((await enrol(ledger)).agent);
    await expectVerifiedTwice(ledger);
  });

  test("by both verifiers and by the next server, if the gate made it up", async () => {
    const location = await fresh();
    const { ledger } = await newLedger(location, FLEET);
    const { code } = await start(ledger, newLaptop());
    const offer = await offerLogin(ledger, code, "dana");
    const request = JSON.parse((await ledger.database.prisma.login.findFirst()).request);
    await ledger.transact((attempt) =>
      attempt.stage((stage) => {
        const asked = { ...offer, ...request, ...confirmationOf(offer, "reader") };
        stage.toGovernance({ ...proposeEnrolment(stage.governance, asked, stage.place("governance")), role: "lead" });
      }),
    );
    expect(await failuresOf(ledger)).toMatchObject([{ code: "enrolment", index: 1 }]);
    await expect(verifyByTheDocs(ledger)).rejects.toThrow("their key");
    await expect(openWriter(location)).rejects.toThrow("is no valid enrolment");
  });

  test("where the policy has no enrolment, and keeps no name that holds a labelled value", async () => {
    const { ledger: closed } = await newLedger(await fresh());
    await expect(start(closed, newLaptop())).rejects.toThrow("has no enrolment");
    const { ledger } = await newLedger(await fresh(), FLEET);
    expect((await enrol(ledger, "dana", { laptop: newLaptop({ name: `sk-${"a".repeat(24)}` }) })).name).toBeUndefined();
  });
});

test.each([
  [{ enrolment: { boss: { who: "everyone" } } }, "enrolment.boss", "no role named boss"],
  [{ enrolment: { lead: { who: ["noor", "zed"] } } }, "enrolment.lead.who.1", "zed is neither"],
  [{ enrolment: { lead: { who: "everyone", lifetime: "59m" } } }, "enrolment.lead.lifetime", "at least 1h"],
  [{ agents: { "noor@lead-0123abcd": { role: "lead" } } }, "agents.noor@lead-0123abcd", "the gate gives"],
])("refuses the policy %j", (sections, path, message) => {
  const problems = policyProblems({ ...POLICY, ...sections });
  expect(problems.map((one) => [one.path.join("."), one.message])).toEqual([[path, expect.stringContaining(message)]]);
});

test("spares a policy that had such an id already, and knows no enrolment under semantics 1", () => {
  const policy = { ...POLICY, agents: { "noor@lead-0123abcd": { role: "lead" } } };
  expect(policyProblems(policy, { amends: policy })).toEqual([]);
  const semantics = semanticsNumbered(1);
  expect(policyProblems(policy, { semantics })).toEqual([]);
  expect(policyProblems({ ...POLICY, enrolment: {} }, { semantics })).toMatchObject([{ path: ["enrolment"] }]);
});

test("reads a code as people type it, and makes any host's name fit", () => {
  expect(["bcdfg–hjklm", " BCDFGHJKLM\n", "BCDFG-HJKL", "BCDFG-HJKLA"].map(readLoginCode)).toEqual([
    ...["BCDFG-HJKLM", "BCDFG-HJKLM"],
    ...[undefined, undefined],
  ]);
  const names = ["Dana’s MacBook.local", "_x".repeat(40), "ノート"].map(laptopName);
  expect(names).toEqual(["Dana-s-MacBook", expect.stringMatching(LAPTOP_NAME), undefined]);
  expect(ENROLLED_ID.test("dana@lead-0123abcd.Explore")).toBe(false);
});
