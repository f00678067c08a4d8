import { afterEach, beforeEach, expect, test } from "vitest";
import { blockersOf, choicesOf } from "../../components/motions/blockers.ts";
import { shownWords } from "../../components/motions/shown-words.ts";
import { checkedDigest } from "../../lib/authoring/check-motion.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { agentStateOf } from "../../lib/services/agents/derive-state.ts";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { castVote, withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { closedByOf, viewMotion } from "../../lib/services/motions/view-motion.ts";
import { previewDraft } from "../../lib/services/motions/preview-draft.ts";
import { proposeAgain } from "../../lib/services/motions/propose-again.ts";
import { readInFull } from "../../lib/services/motions/read-in-full.ts";
import { rejectionSentences } from "../../lib/services/motions/describe-stop.ts";
import { wordsToSign } from "../../lib/services/motions/read-words-to-sign.ts";
import { chamber } from "../governance/chamber.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf, foundTestLedger } from "../support/ledger.ts";
import { openTask, propose, ratify } from "./support.ts";
import { editContent, FLIP_CONTENT } from "../support/content.ts";

const amendment = (patch, words = {}) => ({ kind: "amendment", patch, ...words });
const stop = (target) => ({ kind: "revocation", target });
const PLANNER = stop({ agent: "planner" });
const BACK = amendment({ agents: { planner: {} } });
const sentences = ({ meaning }) => meaning.changes.map(({ sentence }) => sentence);

describeOnEmbedded("stops, returns and signing", (fresh) => {
  let ledger;
  beforeEach(async () => (ledger = await foundTestLedger(await fresh())));
  afterEach(() => ledger.close());
  const vote = (person, motion, choice) => castVote(ledger, motion.id, ballotOf(person, motion, choice));
  const stopAs = async (person, body = PLANNER) => vote(person, await propose(ledger, body, { person }));
  const state = () => agentStateOf(ledger.head.governance, "planner");
  async function reject(motion) {
    for (const person of ["ben", "cy"]) await vote(person, motion, "reject");
    const view = await viewMotion(ledger, motion.id);
    return rejectionSentences(view.motion, motion.body.target, view.stop).join(" ");
  }

  test("a person's stop joins only one in force, and never one that could be withdrawn", async () => {
    const own = await propose(ledger, PLANNER, credentialOf("planner"));
    const unsigned = await propose(ledger, PLANNER, { person: "cy" });
    const first = await propose(ledger, PLANNER, { person: "ada" });
    await withdrawMotion(ledger, own.id, credentialOf("planner"));
    await vote("ada", first);
    expect(state()).toEqual({ status: "suspended", stops: [first.id] });
    await expect(vote("cy", unsigned)).rejects.toMatchObject({ code: "conflict", details: { motion: first.id } });
    expect(await stopAs("cy")).toMatchObject({ id: first.id, status: "ratified", approvals: 2 });
  });

  test("somebody who rejected the stop in force can still stop its target", async () => {
    const first = await stopAs("ada");
    await vote("ben", first, "reject");
    const second = await stopAs("ben");
    await vote("cy", first, "reject");
    expect(state()).toEqual({ status: "suspended", stops: [second.id] });
  });

  test("a rejected stop names what still holds its target", async () => {
    const run = await openTask(ledger);
    await run.act({ type: "delegate", to: "aide" });
    const grant = await stopAs("ada", stop({ trajectory: run.trajectory, grant: "s1" }));
    const [agent, all] = [await stopAs("ada"), await stopAs("ada", stop({ all: true }))];
    expect(await reject(grant)).toMatch(
      `stays stopped. Stop ${agent.id} still suspends agent planner. Stop ${all.id} still suspends every agent`,
    );
    expect(await reject(agent)).toBe(
      `This stop is lifted, but agent planner stays stopped. Stop ${all.id} still suspends every agent and grant.`,
    );
    expect(await reject(all)).toBe("This stop is lifted.");
    const revocation = await ratify(ledger, PLANNER);
    expect(await reject(await propose(ledger, PLANNER))).toBe(
      `This stop never took effect, but agent planner stays stopped. Motion ${revocation.id} revoked agent planner.`,
    );
  });

  test("a stop names the observed agents that it does not hold up", async () => {
    const [trial, enforced] = [await openTask(ledger, {}, "trial"), await openTask(ledger)];
    await trial.act({ type: "delegate", to: "aide" });
    await trial.act({ type: "file.read", path: "a" }, { agent: "aide" });
    await caughtUp(ledger, { patience: Infinity });
    const observed = async (target) =>
      (await readInFull(ledger, (await propose(ledger, stop(target))).id)).stop.observed;
    for (const target of [{ agent: "trial" }, { all: true }, { trajectory: trial.trajectory, grant: "s0" }])
      expect(await observed(target)).toEqual(["trial"]);
    expect(await observed({ agent: "aide" })).toEqual(["aide"]);
    expect(await observed({ agent: "planner" })).toEqual([]);
    expect(await observed({ trajectory: enforced.trajectory, grant: "s0" })).toEqual([]);
  });

  test("a stop with no voter left offers each the vote that would decide it", async () => {
    const motion = await stopAs("ada");
    await vote("ben", motion, "reject");
    await ratify(ledger, amendment({ authorities: { cy: null }, ratification: { selfApproval: true } }));
    const view = await viewMotion(ledger, motion.id);
    expect(["ada", "ben", "cy"].map((person) => choicesOf(view, person))).toEqual([["reject"], ["approve"], []]);
    expect(blockersOf(view)[0]).toMatch(/no voter is left, so a vote may be changed/);
  });

  test("an amendment says beforehand which stop it makes final", async () => {
    const motion = await stopAs("ada");
    const lower = amendment({ ratification: { quorum: 1 } });
    const sentence = `Stop ${motion.id} has its quorum with this change, and so revokes agent planner.`;
    expect(sentences(await previewDraft(ledger, lower))).toContain(sentence);
    const { id } = await ratify(ledger, lower);
    expect(sentences(await viewMotion(ledger, id))).toContain(sentence);
    const view = await viewMotion(ledger, motion.id);
    expect(view).toMatchObject({ motion: { status: "ratified" }, closedBy: { kind: "version", motion: id } });
  });

  test("pages and history say who returns and who does not", async () => {
    const older = await propose(ledger, BACK);
    await ratify(ledger, PLANNER);
    const stays = [expect.stringMatching(/^Agent planner stays revoked/)];
    expect(sentences(await viewMotion(ledger, older.id))).toEqual(stays);
    const newer = await propose(ledger, BACK);
    expect(newer.id).not.toBe(older.id);
    expect((await propose(ledger, BACK)).id).toBe(newer.id);
    for (const person of ["ben", "cy"]) await vote(person, older);
    const again = await proposeAgain(ledger, { id: newer.id, person: "noor" });
    for (const person of ["ben", "cy"]) await vote(person, again);

    const returns = ["Agent planner, which was revoked, may act again."];
    expect((await policyHistory(ledger)).versions.slice(0, 2).map(sentences)).toEqual([returns, stays]);
    expect(sentences(await viewMotion(ledger, again.id))).toEqual(returns);
    expect(sentences(await viewMotion(ledger, older.id))).toEqual(stays);
    await expect(proposeAgain(ledger, { id: newer.id, person: "noor" })).rejects.toThrow("already has this change");
  });

  test("an addition that outlived a version shows only its own change, open and ratified", async () => {
    const motion = await propose(ledger, amendment({ agents: { anna: { role: "lead" } } }));
    await vote("ben", motion);
    await ratify(ledger, amendment({ agents: { bruno: { role: "lead" } } }));
    const open = await viewMotion(ledger, motion.id);
    expect(sentences(open)).toEqual([expect.stringMatching(/^The agent anna is added/)]);
    await vote("cy", motion);
    expect(await viewMotion(ledger, motion.id)).toMatchObject({ diff: open.diff, meaning: open.meaning });
  });

  test("a motion that a halt or a recovery closed names that as the cause", () => {
    const house = chamber();
    const open = house.propose({ person: "noor" }, amendment({ name: "a" }));
    house.halt();
    const early = house.propose({ person: "noor" }, house.recovery([]));
    house.halt();
    const recovery = house.ratify(house.recovery(["planner"]));
    const causes = [open, early, recovery].map((id) => closedByOf(house.governance, house.governance.motions.get(id)));
    expect(causes).toEqual([{ kind: "recovery", motion: recovery }, { kind: "halt" }, undefined]);
    expect(agentStateOf(house.governance, "planner")).toEqual({ status: "revoked", motion: recovery });
  });

  test("the browser checks masked words against their hash", async () => {
    const run = await openTask(ledger, { labels: { name: { values: ["Maria Keller"], allow: [] } } });
    const cites = [
      { trajectory: run.trajectory, step: "s0" },
      { trajectory: run.trajectory, step: "none" },
    ];
    const words = { title: "For Maria Keller", reason: "Maria Keller asked, and Maria Keller waits.", cites };
    const { id } = await propose(ledger, amendment({ name: "a" }, words));
    const view = await viewMotion(ledger, id);
    const toSign = await wordsToSign(ledger, { id, authority: "ben" });
    expect(JSON.stringify(view)).not.toMatch(new RegExp(`Maria|${toSign.salt}`));
    await expect(wordsToSign(ledger, { id, authority: "vera" })).rejects.toMatchObject({ code: "not_eligible" });

    const check = (page, served = {}) =>
      checkedDigest(
        { ...view.motion, ...toSign, ...served },
        { vote: "approve", shown: shownWords({ ...view, ...page }) },
      );
    expect(check({})).toBe(view.motion.digest);
    const pages = [
      { title: "Against [masked:name]" },
      { title: `${view.title}, harmless` },
      { reason: view.reason.replace("asked", "refused") },
      { reason: "" },
      { cites: view.cites.slice(1) },
      { cites: view.cites.toReversed() },
    ];
    for (const page of pages) expect(() => check(page), JSON.stringify(page)).toThrow("Nothing was signed");
    expect(() => check({ title: "Other" }, { title: "Other" })).toThrow("Nothing was signed");
  });

  test("without its words a motion can be rejected, and only a stop approved", async () => {
    const motions = [await propose(ledger, amendment({ name: "a" })), await propose(ledger, PLANNER)];
    await editContent(ledger, Number(motions[0].id.slice(1)), "It needs it", "Forged");
    await ledger.database.query(FLIP_CONTENT, [motions[1].id.slice(1)]);
    const [amending, stopping] = await Promise.all(motions.map(({ id }) => readInFull(ledger, id)));
    expect(JSON.stringify([amending, stopping])).not.toContain("Forged");
    expect(() => checkedDigest(amending, { vote: "approve" })).toThrow(/words are missing.*Nothing was signed/);
    expect(checkedDigest(amending, { vote: "reject" })).toBe(amending.digest);
    expect(checkedDigest(stopping, { vote: "approve" })).toBe(stopping.digest);
  });
});
