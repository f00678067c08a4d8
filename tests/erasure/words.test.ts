import { afterAll, beforeAll, expect, test } from "vitest";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { addComment, commentsOn } from "../../lib/services/motions/comment.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { maskedAction } from "../../lib/services/privacy/mask-content.ts";
import { isOrdinary } from "../../lib/services/privacy/ordinary-words.ts";
import { listSettled } from "../../lib/services/review/list-settled.ts";
import { settle } from "../../lib/services/review/settle.ts";
import { oversightOf } from "../../lib/services/steps/oversee-step.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf, foundTestLedger } from "../support/ledger.ts";
import { observe, ratify, say, task } from "../trajectory/support.ts";
import { faultsOf, labelled, readable, stepWith, uncutNote } from "./support.ts";

test.each([
  ["It is below the limit.", "below", true],
  ["Pending. Ask again.", "Pending", true],
  ["It took 3 tries.", "3", true],
  ["Ask Will about it.", "Will", false],
  ["She has asthma.", "asthma", false],
  ["The score is 712.", "712", false],
])("in “%s”, is “%s” ordinary? %s", (text, word, expected) => {
  const start = text.indexOf(word);
  expect(isOrdinary(text, { start, end: start + word.length })).toBe(expected);
});

describeOnEmbedded("people's words", (fresh) => {
  let ledger;
  beforeAll(async () => void (ledger = await foundTestLedger(await fresh())));
  afterAll(() => ledger.close());

  const stepOf = (values, rest) => stepWith(ledger, values, rest);
  const note = (steps, text) =>
    settle(ledger, "noor", { disposition: "incident", note: text, of: { steps: steps.map(({ index }) => index) } });
  const settledNote = async () => (await listSettled(ledger, {})).rows[0].note;
  const erase = ({ chain }, words = {}) => ratify(ledger, { kind: "erasure", trajectory: chain, ...words });
  async function exported() {
    let all = "";
    for await (const line of (await exportBundle(ledger, { content: true })).lines) all += line;
    return all.toLowerCase();
  }

  test("a note on a large group loses every trajectory's values, keeps its ordinary words, and outlives one", async () => {
    const steps = [await stepOf({ born: "1961-04-23", name: "Odalys Brennicke" })];
    steps.push(await stepOf({ grade: "A", rating: "Below", kind: "born" }));
    while (steps.length < 55) steps.push(await stepOf({ name: `Person Number${steps.length}x` }));
    await note(steps, "A leak, as below: Odalys Brennicke, 23 April 1961.");
    const shown = "A leak, as below: [masked:name], [masked:born].";
    expect(await settledNote()).toBe(shown);
    await erase(steps[0]);
    expect([await settledNote(), (await oversightOf(ledger, steps[30]))[0].note]).toEqual([shown, shown]);
    expect(await exported()).not.toContain("brennicke");
  });

  test("a note on one trajectory is stored as typed, shown masked, and goes with it", async () => {
    const step = await stepOf({ name: "Tamsin Vexley" });
    await note([step], "Tamsin Vexley rang.");
    expect(await settledNote()).toBe("[masked:name] rang.");
    expect(await exported()).toContain("tamsin vexley rang.");
    await erase(step);
    expect(await exported()).not.toContain("vexley");
  });

  test("an erasure's title, reason and comments stay readable, and hold no value or subject", async () => {
    const { chain } = await stepOf({ born: "1974-11-02" }, { subject: "Cust-77120" });
    const words = { title: "Erase CUST-77120", reason: "Born 1974-11-02, see xcust-77120y." };
    const { motion } = await submitMotion(ledger, { person: "noor" }, { kind: "erasure", trajectory: chain, ...words });
    const comment = () => addComment(ledger, { motion: motion.id, person: "vera", text: "cust-77120 asked twice." });
    await comment();
    for (const authority of ["ben", "cy"]) await castVote(ledger, motion.id, ballotOf(authority, motion));
    expect(await viewMotion(ledger, motion.id)).toMatchObject({
      title: "Erase [masked:subject]",
      reason: "Born [masked:born], see x[masked:subject]y.",
    });
    await expect(comment()).rejects.toThrow("takes no more comments");
    expect(await commentsOn(ledger, motion.id)).toMatchObject([{ text: "[masked:subject] asked twice." }]);
    expect(await exported()).not.toMatch(/cust-77120|1974-11-02/);
  });

  test("a subject's erasure takes the texts that name them anywhere, and no other subject's", async () => {
    await stepOf({}, { subject: "patient-5501" });
    const other = await stepOf({});
    for (const text of ["As with PATIENT-5501.", "As with patient-55012."]) await note([other], text);
    await ratify(ledger, { kind: "erasure", subject: "patient-5501", title: "Erase Patient-5501" });
    expect((await oversightOf(ledger, other)).map((one) => one.note)).toEqual(["As with patient-55012.", undefined]);
    expect(await exported()).not.toMatch(/patient-5501\b/);
  });

  test("an agent learns nothing of another agent's values from what is cut", async () => {
    const { chain } = await stepOf({ name: "Ilse Marrowby" });
    const request = { kind: "erasure", trajectory: chain, title: "Guess", reason: "Ann Lee or Ilse Marrowby?" };
    const reasonFor = async (agent) =>
      (await readMotion(ledger, (await submitMotion(ledger, credentialOf(agent), request)).motion.id)).answer.reason;
    expect(await reasonFor("worker")).toBe(request.reason);
    expect(await reasonFor("planner")).toBe("Ann Lee or [masked:name]?");
    const guess = [...ledger.head.governance.motions.keys()].at(-2);
    await erase({ chain });
    expect(await viewMotion(ledger, guess)).toMatchObject({ reason: undefined, areWordsErased: true });
    expect(await exported()).not.toContain("marrowby");
    expect(await faultsOf(ledger)).toEqual([]);
  });

  test("an uncut note is masked, and an erasure destroys it only if it quotes what is erased", async () => {
    const [own, other] = ["sk-Zq81LmXw02PpRt55YuVb77", "sk-Aa11BbCc22DdEe33FfGg44"];
    const [, doomed] = await observe(ledger, [task({ labels: labelled({ name: "Corvin Ashlock" }) }), say(own)]);
    const steps = [doomed, await stepOf({ name: "Petra Oakhollow" })];
    const notes = ["Corvin Ashlock rang.", `It used ${own}`, "Petra Oakhollow rang.", `It used ${other}`];
    for (const text of notes) await uncutNote(ledger, steps, text);
    const shown = async () => (await oversightOf(ledger, steps[1])).map((one) => one.note).reverse();
    const masked = ["[masked:name] rang.", "It used [masked:api-key]"];
    expect(await shown()).toEqual([...masked, ...masked]);
    await erase(doomed);
    expect(await shown()).toEqual([undefined, undefined, ...masked]);
    await erase(steps[1]);
    expect(await shown()).toEqual(Array(4).fill(undefined));
  });

  test("a reader of an erased memory entry keeps only what it wrote, masked, and its other notes", async () => {
    const labels = labelled({ name: ["Wren Halloway", "Edda Quillon"] }, ["memory", "user"]);
    const write = (key) => ({ type: "memory.write", key, content: "Call Wren Halloway." });
    const [writer] = await observe(ledger, [task({ labels }), write("first")]);
    const reader = await observe(ledger, [task(), { type: "memory.read", key: "first" }, write("second")]);
    for (const text of ["It is fine.", "It names Wren Halloway."]) await note([reader[2]], text);
    await erase(writer);
    const [later] = await observe(ledger, [say("Wren Halloway again.")], { trajectory: reader[0].chain, from: 3 });
    expect(await readable(ledger)).not.toContain("Quillon");
    expect((await maskedAction(ledger, reader[0])).goal).toBe("Do the work.");
    for (const step of [reader[2], later]) expect((await maskedAction(ledger, step)).content).toBe("[masked:name]");
    expect((await oversightOf(ledger, reader[2])).map((one) => one.note)).toEqual([undefined, "It is fine."]);
  });
});
