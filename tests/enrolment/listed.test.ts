import { expect, test } from "vitest";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { renewCredential } from "../../lib/services/enrolment/renew-credential.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { redeemReceipt } from "../../lib/services/ingest/receipts.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { answerOf, delegateTo, expectVerifiedTwice, migration, newLedger } from "../exceptions/support.ts";
import { propose, ratify, vote } from "../halts/support.ts";
import { READ, WRITE } from "../ledger/writers.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf } from "../support/ledger.ts";
import {
  dead,
  enrol,
  FLEET,
  logoutOf,
  newLaptop,
  personOf,
  renewalOf,
  signIn,
  work,
  DAY,
  KEYS,
  laptopAfter,
} from "./support.ts";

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

  test("keeps its owner's standing approval through a new login, loses it when it ends, and is reported", async () => {
    const rules = { push: { kind: "escalation", forbid: { run: ["git push --force"] }, ownerApproves: true } };
    const roles = { ...FLEET.roles, reader: { scope: { ...FLEET.roles.lead.scope, run: ["*", "git push"] } } };
    const { ledger, clock } = await newLedger(await fresh(), { ...FLEET, roles, rules });
    const project = "github.com/acme/shop";
    const push = async (laptop) =>
      (await work(ledger, laptop, { project })).act({ type: "shell", command: "git push --force", workspace: "/shop" });
    const laptop = await enrol(ledger, "dana", { role: "reader" });
    const { motion, similar } = await push(laptop);
    const standing = { reach: "project", project, similar, until: new Date(clock.now + 7 * DAY).toISOString() };
    const asked = await answerOf(ledger, motion);
    const approve = (who) => castVote(ledger, motion, ballotOf(who, asked, "approve", { standing }, KEYS[who]));
    await expect(approve("eli")).rejects.toMatchObject({ code: "not_eligible" });
    await approve("dana");
    clock.now += 4 * DAY;
    const again = await enrol(ledger, "dana", { role: "reader", laptop: laptopAfter(laptop) });
    expect((await push(again)).verdict).toBe("admit");
    await endAgent(ledger, logoutOf(again));
    clock.now += DAY;
    const next = await enrol(ledger, "dana", { role: "reader", laptop: laptopAfter(again) });
    expect((await push(next)).verdict).toBe("escalate");
    await expectVerifiedTwice(ledger);

    const reported = async (period) =>
      (await makeReport(ledger, period)).enrolments.rows.map(({ agent, ended }) => [agent, ended?.cause]);
    const daysAgo = (days) => new Date(clock.now - days * DAY).toISOString();
    expect(await reported({ to: daysAgo(2) })).toEqual([[laptop.agent, undefined]]);
    expect(await reported({ from: daysAgo(0.5) })).toEqual([[next.agent, undefined]]);
    expect((await reported({}))[0]).toEqual([laptop.agent, "ended"]);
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
