import { afterAll, beforeAll, expect, test } from "vitest";
import { blockersOf, whyNoVote } from "../../components/motions/blockers.ts";
import { checkedDigest } from "../../lib/authoring/check-motion.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { addComment, commentsOn } from "../../lib/services/motions/comment.ts";
import { draftFromStep } from "../../lib/services/motions/draft-from-step.ts";
import { impactOfDraft, impactOfMotion } from "../../lib/services/motions/preview-impact.ts";
import { emptyImpact, survey } from "../../lib/services/motions/survey-impact.ts";
import { listMotions } from "../../lib/services/motions/list-motions.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { listWaiting } from "../../lib/services/requests/list-requests.ts";
import { viewRequestedAction } from "../../lib/services/requests/view-request.ts";
import { proposeAgain } from "../../lib/services/motions/propose-again.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { openTask, patched, propose, ratify } from "./support.ts";
import { editContent } from "../support/content.ts";

const KEY = "sk-abcdefghijklmnopqrstuvwx";
const amendment = (patch, words = {}) => ({ kind: "amendment", patch, ...words });

async function finished(ask) {
  for (;;) {
    const impact = await ask();
    if (impact?.isDone !== false) return impact;
  }
}

describeOnEmbedded("reviewing motions", (fresh) => {
  let ledger;
  const clock = { skew: 0 };
  beforeAll(async () => {
    const scope = { ...POLICY.roles.lead.scope, write: ["src/**", "migrations/**"] };
    const pay = { text: "No large payments.", forbid: '"pay" in effect.call && args.amount > 100.0 // in euros' };
    const maps = {
      refund: { kind: "escalation", forbid: { call: ["refund"], arg: "amount", above: 100 } },
      vendored: { forbid: { write: ["src/vendor/**"], named: true } },
    };
    const sections = { roles: { lead: { scope } }, rules: { ...POLICY.rules, pay, ...maps } };
    ledger = await foundTestLedger(await fresh(), sections, { clock: () => Date.now() + clock.skew });
  });
  afterAll(() => ledger.close());

  test("the impact lists what a change would admit and what it would block", async () => {
    const run = await openTask(ledger);
    const removal = await run.act({ type: "file.delete", path: "tests/a.py" });
    const write = await run.act({ type: "file.write", path: "src/a.py" });
    const frozen = { text: "Frozen.", forbid: 'touches(effect.write, "src/**")' };
    const { id } = await propose(ledger, amendment({ rules: { "keep-tests": null, frozen } }));
    expect(await finished(() => impactOfMotion(ledger, id))).toMatchObject({
      covered: 3,
      total: 3,
      admits: { count: 1, steps: [{ index: removal.index, from: "block", to: "admit" }] },
      blocks: { count: 1, steps: [{ index: write.index, why: expect.stringContaining("rule frozen") }] },
      other: { count: 0 },
    });
    expect(await impactOfDraft(ledger, amendment({ people: { zed: { access: "viewer" } } }))).toBeNull();
  });

  test("the impact stops at its bound, and covers cited trajectories first", async () => {
    const cited = await openTask(ledger);
    const removal = await cited.act({ type: "file.delete", path: "tests/cited.py" });
    await (await openTask(ledger)).act({ type: "file.delete", path: "tests/later.py" });
    const { governance, tree } = ledger.head;
    const after = patched(ledger, { rules: { "keep-tests": null } });
    const question = { before: governance.policy, after, size: tree.size, first: [cited.trajectory], mostSteps: 3 };
    const impact = emptyImpact();
    for (const work = survey(ledger, question, impact); !(await work.next()).done;);
    expect(impact).toMatchObject({ covered: 3, total: 7, isDone: true, admits: { steps: [{ index: removal.index }] } });
  });

  test.each([
    ["a role's scope", { type: "shell", command: "touch a.md b.md" }, ["roles"]],
    ["a rule", { type: "file.delete", path: 'tests/o"ld.py' }, ["rules"]],
    ["a rule on arguments", { type: "tool", name: "pay", args: { amount: 250.5 } }, ["rules"]],
    ["a map", { type: "file.write", path: "src/vendor/a.py" }, ["rules"]],
    ["a map on arguments", { type: "tool", name: "refund", args: { amount: 250.5 } }, ["rules"]],
    ["a label", { type: "message", to: "user", content: KEY }, ["labels"]],
    ["an unknown program", { type: "shell", command: "frobnicate" }, ["roles"]],
  ])("a false alarm from %s gets a change that admits it", async (_, action, sections) => {
    const { index, verdict } = await (await openTask(ledger)).act(action);
    expect(verdict).not.toBe("admit");
    const draft = await draftFromStep(ledger, index);
    expect([draft.verdict, Object.keys(draft.patch)]).toEqual(["admit", sections]);
    expect((await finished(() => impactOfDraft(ledger, amendment(draft.patch)))).admits.count).toBeLessThanOrEqual(1);
  });

  test("the impact of a map reads an argument that no rule read before", async () => {
    const run = await openTask(ledger);
    await run.act({ type: "tool", name: "order", args: { count: 3 } });
    const { index } = await run.act({ type: "tool", name: "order", args: { count: 30 } });
    const draft = amendment({ rules: { bulk: { forbid: { call: ["order"], arg: "count", above: 10 } } } });
    expect((await finished(() => impactOfDraft(ledger, draft))).blocks).toMatchObject({
      count: 1,
      steps: [{ index, why: expect.stringContaining("No calling order with count above 10.") }],
    });
  });

  test("a step outside its own task's scope gets no amendment", async () => {
    const run = await openTask(ledger, { scope: { read: ["docs/**"] } });
    const { index } = await run.act({ type: "file.read", path: "src/a.py" });
    const draft = await draftFromStep(ledger, index);
    expect([draft.verdict, draft.patch]).toEqual(["block", {}]);
    expect(draft.fixes[0].sentence).toContain("No narrow amendment");
    expect(await draftFromStep(ledger, 0)).toBeUndefined();
  });

  test("no labelled value shows in a title, a reason, a citation or a comment", async () => {
    const run = await openTask(ledger, { labels: { name: { values: ["Maria Keller"] } } });
    const cites = [
      { trajectory: run.trajectory, step: "s0" },
      { trajectory: "nowhere", step: KEY },
    ];
    const { id } = await propose(
      ledger,
      amendment({ name: "masked" }, { title: `Use ${KEY}`, reason: "For Maria Keller.", cites }),
    );
    await addComment(ledger, { motion: id, person: "noor", text: `Maria Keller has ${KEY}` });
    const [view, comments] = [await viewMotion(ledger, id), await commentsOn(ledger, id)];
    expect(view.reason).toBe("For [masked:name].");
    expect(view.cites.map(({ step }) => step?.index)).toEqual([run.opened.index, undefined]);
    expect(comments).toMatchObject([{ name: "noor", text: "[masked:name] has [masked:api-key]" }]);
    expect(JSON.stringify([view, await listMotions(ledger, { viewer: "ada" })])).not.toMatch(/Keller|sk-abc/);
  });

  test("words that were edited in the database are not shown", async () => {
    const { id } = await propose(ledger, amendment({ name: "edited" }, { reason: "Honest." }));
    await editContent(ledger, Number(id.slice(1)), "Honest", "Forged");
    expect(await viewMotion(ledger, id)).toMatchObject({ title: "Untitled amendment", reason: undefined });
  });

  test("it says who is recused, who is awaited, and whose list it is on", async () => {
    const motion = await propose(ledger, amendment({ name: "by-agent" }), credentialOf("planner"));
    await castVote(ledger, motion.id, ballotOf("ben", motion));
    const view = await viewMotion(ledger, motion.id);
    expect(blockersOf(view)).toEqual([
      "It needs 1 more approval, from cy.",
      "ada owns planner, which proposed it, and so cannot vote.",
    ]);
    const people = ["ada", "ben", "cy", "noor"];
    expect(people.filter((person) => !whyNoVote(view, person))).toEqual(["cy"]);
    for (const viewer of people) {
      const { progress } = (await listMotions(ledger, { viewer })).open.find(({ id }) => id === motion.id);
      expect(progress.awaitsYou).toBe(viewer === "cy");
    }
  });

  test("the browser signs no digest but the one that the fields give", async () => {
    const { motion } = JSON.parse(
      JSON.stringify(await viewMotion(ledger, (await propose(ledger, amendment({ name: "a" }))).id)),
    );
    expect(checkedDigest(motion)).toBe(motion.digest);
    expect(() => checkedDigest({ ...motion, body: amendment({ name: "b" }) })).toThrow("Nothing was signed");
  });

  test("an exception is listed, and shows its masked action", async () => {
    const run = await openTask(ledger, { labels: { name: { values: ["Maria Keller"], allow: ["file:**"] } } });
    const { motion: id } = await run.act({ type: "file.write", path: "migrations/a.sql", content: "Add Maria Keller" });
    const { escalated } = await viewRequestedAction(ledger, id, "ben");
    expect(escalated.action.content).toBe("Add [masked:name]");
    expect(escalated).toMatchObject({
      why: expect.stringContaining("rule migrations"),
      origin: { request: "Do the work." },
      isCut: false,
    });
    const long = await run.act({ type: "file.write", path: "migrations/b.sql", content: "x ".repeat(500_001) });
    expect((await viewRequestedAction(ledger, long.motion, "ben")).escalated.isCut).toBe(true);
    const { own } = await listWaiting(ledger, { viewer: "ada" });
    expect(own.rows.find((row) => row.id === id).progress).toEqual({ approvals: 0, needed: 1 });
  });

  test("a superseded motion is proposed again with no votes, unless the policy already has it", async () => {
    const motion = await propose(ledger, amendment({ people: { zed: { access: "viewer" } } }));
    const twin = await propose(ledger, amendment({ name: "twin" }), { person: "ada" });
    await castVote(ledger, motion.id, ballotOf("ben", motion));
    await expect(proposeAgain(ledger, { id: motion.id, person: "noor" })).rejects.toMatchObject({ code: "conflict" });
    const winner = await ratify(ledger, amendment({ name: "twin" }));
    expect((await viewMotion(ledger, motion.id)).closedBy).toEqual({ kind: "version", version: 2, motion: winner.id });
    const again = await proposeAgain(ledger, { id: motion.id, person: "noor" });
    expect(again).toMatchObject({ status: "open", version: 2, votes: [], body: motion.body });
    await expect(proposeAgain(ledger, { id: twin.id, person: "noor" })).rejects.toThrow("already has this change");
  });

  test("a draft made on an older version is refused", async () => {
    const request = amendment({ name: "late" }, { title: "Late", reason: "" });
    await expect(propose(ledger, { ...request, version: 1 })).rejects.toMatchObject({
      code: "conflict",
    });
  });

  test("bringing an agent back widens authority, though no line changes", async () => {
    await ratify(ledger, { kind: "revocation", target: { agent: "worker" } });
    const { id } = await propose(ledger, amendment({ agents: { worker: {} } }));
    expect(await viewMotion(ledger, id)).toMatchObject({ diff: [], meaning: { direction: "widens" } });
    await ratify(ledger, amendment({ agents: { worker: {} } }));
    expect((await viewMotion(ledger, id)).meaning.direction).toBe("widens");
  });

  test("a vote whose key was removed is shown as no longer counting", async () => {
    const stop = await propose(ledger, { kind: "revocation", target: { agent: "trial" } });
    await castVote(ledger, stop.id, ballotOf("ada", stop));
    await ratify(
      ledger,
      amendment({ authorities: { ada: { keys: [signerFromPem(generatePrivateKeyPem()).publicKey] } } }),
    );
    expect(await viewMotion(ledger, stop.id)).toMatchObject({
      suspends: true,
      motion: { approvals: 0 },
      votes: [{ authority: "ada", void: "signed with a key that has since been removed" }],
    });
  });

  test("expired motions move to the closed pages, each once", async () => {
    const run = await openTask(ledger);
    for (let count = 0; count < 15; count++) {
      await run.act({ type: "file.write", path: `migrations/${count}.sql` });
      await propose(ledger, amendment({ name: `name-${count}` }));
    }
    clock.skew = 8 * 86_400_000;
    const first = await listMotions(ledger, { viewer: "ben" });
    const second = await listMotions(ledger, { viewer: "ben", before: first.older });
    const count = ledger.head.governance.motions.size;
    expect(first.open.map(({ kind }) => kind)).toEqual(["revocation"]);
    expect(new Set([...first.closed, ...second.closed].map(({ id }) => id)).size).toBe(count - 1);
  });
});
