import { expect, test } from "vitest";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { renewCredential } from "../../lib/services/enrolment/renew-credential.ts";
import { redeemReceipt } from "../../lib/services/ingest/receipts.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { answerOf, delegateTo, expectVerifiedTwice, migration, newLedger } from "../exceptions/support.ts";
import { propose, ratify, vote } from "../halts/support.ts";
import { READ, WRITE } from "../ledger/writers.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { dead, enrol, FLEET, logoutOf, newLaptop, personOf, renewalOf, signIn, work } from "./support.ts";

const amend = (ledger, patch) => ratify(ledger, { kind: "amendment", patch });
const revoke = (ledger, target) => ratify(ledger, { kind: "revocation", target });
const opens = async (ledger, laptop) => (await work(ledger, laptop)).opened.verdict;

describeOnEmbedded("an enrolled agent, as a listed one", (fresh) => {
  test("earns no permit by name, for itself or a helper, and is bound by forbids that name it", async () => {
    const on = (folder) => `touches(effect.write, "${folder}/**")`;
    const permit = (condition, rest) => ({ text: "It may.", priority: 1, permit: condition, ...rest });
    const rules = {
      frozen: { text: "Frozen.", kind: "defeasible", forbid: "size(effect.write) > 0" },
      pattern: permit(on("pattern"), { agents: ["dana*"] }),
      cel: permit(`${on("cel")} && agent.startsWith("dana")`),
      role: permit(`${on("role")} && depth >= 0 && (role == "lead" || role == "")`),
      all: permit(on("all"), { agents: ["*"] }),
      named: { text: "Not theirs.", agents: ["dana@*"], forbid: on("all/named") },
    };
    const { ledger } = await newLedger(await fresh(), { ...FLEET, rules });
    const laptop = await enrol(ledger);
    const { act, opened } = await work(ledger, laptop);
    expect(opened.constraints.rules.map(({ id }) => id)).not.toContain("pattern");
    await act(delegateTo("dana-helper"));
    for (const agent of [laptop.agent, "dana-helper"]) {
      const verdicts = [];
      for (const folder of ["pattern", "cel", "role", "all", "all/named"]) {
        verdicts.push((await act({ ...WRITE, path: `${folder}/a` }, { agent })).verdict);
      }
      expect(verdicts).toEqual(["block", "block", "admit", "admit", "block"]);
    }
    await expectVerifiedTwice(ledger);
  });

  test("keeps its person from enrolling while it is stopped or revoked, even once it has ended", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const [laptop, other] = [await enrol(ledger), await enrol(ledger, "dana", { role: "reader" })];
    const { agent } = laptop;
    const stop = await propose(ledger, { kind: "revocation", target: { agent } });
    await vote(ledger, "ada", stop);
    expect([await opens(ledger, laptop), await opens(ledger, other)]).toEqual(["block", "admit"]);
    await expect(enrol(ledger)).rejects.toThrow(`their agent ${agent} is stopped`);
    await expect(renewCredential(ledger, renewalOf(laptop, newLaptop()))).rejects.toMatchObject({ code: "forbidden" });
    await enrol(ledger, "eli");
    await vote(ledger, "ben", stop);
    const { policy } = ledger.head.governance;
    await amend(ledger, { agents: { [agent]: {} } });
    expect([await opens(ledger, laptop), ledger.head.governance.policy]).toEqual(["admit", policy]);

    await revoke(ledger, { agent });
    await endAgent(ledger, logoutOf(laptop));
    await expect(enrol(ledger)).rejects.toThrow(`their agent ${agent} is revoked`);
    await amend(ledger, { agents: { [agent]: {} } });
    await expect(signIn(ledger, laptop)).rejects.toMatchObject(dead("ended"));
    await enrol(ledger);
    for (const entry of [{ [agent]: { role: "lead" } }, { "zed@lead-00000000": {} }]) {
      await expect(amend(ledger, { agents: entry })).rejects.toMatchObject({ code: "invalid" });
    }

    await revoke(ledger, { agent: "planner" });
    await expect(enrol(ledger, "ada")).rejects.toThrow("their agent planner is revoked");
    await revoke(ledger, { agent: other.agent });
    await amend(ledger, { people: { dana: null }, enrolment: { reader: null } });
    await amend(ledger, { people: { dana: personOf("dana") } });
    await enrol(ledger);
    await expectVerifiedTwice(ledger);
  });

  test("is revoked with everything, and then nobody enrols until an amendment answers that", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const laptop = await enrol(ledger);
    const early = await propose(ledger, { kind: "amendment", patch: { enrolment: {} } });
    const stop = await propose(ledger, { kind: "revocation", target: { all: true } });
    await vote(ledger, "ada", stop);
    await expect(enrol(ledger, "eli")).rejects.toThrow("Everything is stopped");
    await vote(ledger, "ben", stop);
    for (const authority of ["ada", "ben"]) await vote(ledger, authority, early);
    await expect(enrol(ledger, "eli")).rejects.toThrow("Everything was revoked");
    await amend(ledger, { enrolment: {} });
    await enrol(ledger, "eli");
    expect(await opens(ledger, laptop)).toBe("block");
    await expect(enrol(ledger)).rejects.toThrow("is revoked");

    await revoke(ledger, { all: true });
    await amend(ledger, { agents: { [laptop.agent]: {} } });
    expect([await opens(ledger, laptop), await opens(ledger, await enrol(ledger))]).toEqual(["admit", "admit"]);
    await expectVerifiedTwice(ledger);
  });

  test("has exceptions, receipts, spans and motions, and is judged as it was in a preview", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const laptop = await enrol(ledger, "ada");
    const credential = await signIn(ledger, laptop);
    const { act, trajectory } = await work(ledger, laptop);
    const asked = await answerOf(ledger, (await act(migration())).motion);
    await vote(ledger, "ben", asked);
    const { receipt, verdict } = await act(migration(), { exception: asked.id });
    expect(verdict).toBe("admit");
    expect((await redeemReceipt(ledger, credential, { receipt, action: migration() })).agent).toBe(laptop.agent);
    const steps = [{ id: "t", agent: "service", trajectory: "spans", action: { type: "task", goal: "Work." } }];
    const { records } = await submitObserved(ledger, { source: "spans", caller: laptop.agent, steps });
    expect(records[0].verdict).toBe("admit");
    const request = { kind: "amendment", title: "Mine", reason: "", patch: { name: "mine" } };
    const { motion } = await submitMotion(ledger, credential, request);
    await expect(vote(ledger, "ada", motion)).rejects.toMatchObject({ code: "not_eligible" });

    const read = await act(READ);
    const waiting = await act(migration(2));
    await endAgent(ledger, logoutOf(laptop));
    await expect(vote(ledger, "ben", await answerOf(ledger, waiting.motion))).rejects.toThrow("has lapsed");
    const { policy } = ledger.head.governance;
    const under = async (other) =>
      (await whatIf(ledger, { policy: { ...policy, ...other }, trajectory })).get(read.index).verdict;
    const narrowed = { roles: { ...policy.roles, lead: { scope: {} } } };
    expect([await under({}), await under(narrowed), await under({ enrolment: {} })]).toEqual([
      "admit",
      "block",
      "block",
    ]);
    await expectVerifiedTwice(ledger);
  });
});
