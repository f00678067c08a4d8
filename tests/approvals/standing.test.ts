import { expect, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Walk } from "../../lib/ledger/integrity/walk.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { ledgerIn } from "../../lib/ledger/open.ts";
import { listApprovals } from "../../lib/services/approvals/list-approvals.ts";
import { readApproval, usesOfApproval } from "../../lib/services/approvals/read-approval.ts";
import { retractApproval } from "../../lib/services/approvals/retract-approval.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { answerOf, appendUnchecked, begin, delegateTo, FINISH, migration } from "../exceptions/support.ts";
import { patched, propose, ratify } from "../motions/support.ts";
import { write } from "../projections/traffic.ts";
import { describeOnEachDatabase, describeOnEmbedded } from "../support/databases.ts";
import {
  answer,
  approveAhead,
  DAY,
  expectSound,
  KEYS,
  refund,
  shell,
  SHOP,
  START,
  teamLedger,
  verdictsOn,
} from "./support.ts";

const IN_SHOP = { project: SHOP };
const TEST = shell("mise test");
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });
const amend = (ledger, patch) => ratify(ledger, { kind: "amendment", patch });
let runs = 0;
const inShop = (ledger, task) => begin(ledger, `run-${++runs}`, { ...IN_SHOP, ...task });
const verdictOf = async (act, action, fields) => (await (await act)(action, fields)).verdict;

describeOnEachDatabase("a standing approval", (fresh) => {
  test("holds for its trajectory or project, across a restart, is listed, and can be taken back", async () => {
    const location = await fresh();
    const first = await teamLedger(location);
    const act = await begin(first.ledger, "t", IN_SHOP);
    const wide = await approveAhead(first.ledger, act, TEST, "project");
    const narrow = await approveAhead(first.ledger, act, shell("mise lint"), "trajectory");
    await act(delegateTo("aide"));
    expect(await act(shell("mise lint --fix"), { agent: "aide" })).toMatchObject({
      verdict: "admit",
      standing: narrow,
    });
    await first.ledger.close();

    const ledger = await ledgerIn(await openDatabase(location), new Keyring(location.dataDir));
    try {
      const [same, next] = [await begin(ledger, "t", { id: "again" }), await begin(ledger, "next", IN_SHOP)];
      const used = await next(shell("cd api && mise test --watch | tail"));
      expect(used).toMatchObject({
        standing: wide,
        reason: `Admitted: standing approval ${wide} covers this kind of action.`,
      });
      expect((await same(shell("mise lint"))).standing).toBe(narrow);
      expect(await verdictOf(next, shell("mise lint"))).toBe("escalate");
      for (const task of [{ project: "github.com/acme/other" }, { project: undefined }, { agent: "worker" }]) {
        expect(await verdictOf(inShop(ledger, task), TEST)).toBe("escalate");
      }
      expect((await listApprovals(ledger, { viewer: "rita" })).approvals).toMatchObject([
        { id: narrow, uses: 2, mayRetract: false, terms: { reach: "trajectory" } },
        { id: wide, uses: 1, agent: "planner", givenBy: [{ id: "dev" }], terms: { project: SHOP } },
      ]);
      expect(await usesOfApproval(ledger, wide)).toMatchObject([{ index: used.index }]);

      await refused(retractApproval(ledger, wide, "rita"), "forbidden");
      await retractApproval(ledger, wide, "dev");
      await retractApproval(ledger, narrow, "noor");
      await refused(retractApproval(ledger, wide, "ada"), "closed");
      expect([await verdictOf(next, TEST), await verdictOf(same, shell("mise lint"))]).toEqual([
        "escalate",
        "escalate",
      ]);
      expect((await listApprovals(ledger)).total).toBe(0);
      expect((await listApprovals(ledger, { ended: true })).approvals.map(({ ended }) => ended.by.id)).toEqual([
        "noor",
        "dev",
      ]);
      expect((await accountOf(ledger, used.index)).motions).toMatchObject([
        { id: wide, relation: "standing", approvedBy: ["dev"], ended: "it was taken back" },
      ]);
      for (const asked of [undefined, { trajectory: "next" }, { trajectory: "t" }]) await expectSound(ledger, asked);
      const walk = new Walk(ledger, ledger.head);
      while (!walk.isDone) await walk.advance();
      expect(walk.faults).toEqual([]);
    } finally {
      await ledger.close();
    }
  });
});

describeOnEmbedded("a standing approval", (fresh) => {
  test("waives only what it was granted for, and lifts no block", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await inShop(ledger);
    await answer(ledger, (await act(shell("mise test --all"))).motion, "dev", { reason: "Too slow." });
    const waiting = (await act(shell("mise test -q"))).motion;
    const id = await approveAhead(ledger, act, TEST, "project");
    expect(await answerOf(ledger, waiting)).toMatchObject({ status: "open", coveredBy: id });
    await approveAhead(ledger, act, shell("git push --force https://a.example/b"), "project");
    await approveAhead(ledger, act, refund(900), "project", ["noor", "omar"]);
    await approveAhead(ledger, act, migration(), "project", ["noor"]);
    const cases = [
      ["admit", shell("mise test -v > out.txt"), shell("git push -f https://a.example/c"), refund(501), refund(900)],
      ["admit", shell("ls && touch migrations/1.sql src/a.ts")],
      ["escalate", shell("mise deploy"), shell("mise test; mise deploy"), shell("mise test > ci/log"), migration(2)],
      ["escalate", shell("LD_PRELOAD=x.so mise test"), shell("mise test", { confined: false }), refund(901)],
      ["escalate", shell("git push --delete https://a.example/b main")],
      ["block", shell("mise test < .env"), shell("mise test --all")],
    ];
    for (const [verdict, ...actions] of cases) {
      for (const action of actions) expect(await verdictOf(act, action), JSON.stringify(action)).toBe(verdict);
    }
    const rules = { work: { kind: "escalation", forbid: { run: ["mise"] } } };
    for (const task of [{ rules }, { reserved: { run: ["mise test"] } }]) {
      const { motion } = await (await inShop(ledger, task))(TEST);
      await refused(answer(ledger, motion, "noor", { reach: "project", standing: { project: SHOP } }), "invalid");
      expect((await answer(ledger, motion, "noor", { reach: "trajectory" })).status).toBe("ratified");
    }
    await expectSound(ledger);
  });

  test("has the narrowest terms of its voters, and only those that were on offer", async () => {
    const { ledger, clock } = await teamLedger(await fresh());
    const act = await inShop(ledger);
    const after = (days) => ({ until: new Date(clock.now + days * DAY).toJSON() });
    const { motion } = await act(refund(900));
    for (const standing of [{ similar: "call *" }, { project: "other" }, after(0), after(90.001)]) {
      await refused(answer(ledger, motion, "noor", { reach: "project", standing }), "invalid");
    }
    await refused(answer(ledger, motion, "noor", { reach: "trajectory", standing: after(8) }), "invalid");
    await refused(answer(ledger, (await act(shell("python -c 1"))).motion, "dev", { reach: "trajectory" }), "invalid");
    await answer(ledger, motion, "noor", { reach: "project", standing: after(2) });
    await answer(ledger, motion, "omar", { reach: "trajectory" });
    expect((await answerOf(ledger, motion)).standing.terms).toEqual({
      reach: "trajectory",
      similar: "call refund",
      ...after(2),
    });

    const once = (await act(refund(2000))).motion;
    await answer(ledger, once, "noor", { reach: "project" });
    await answer(ledger, once, "omar");
    const use = () => verdictOf(act, refund(2000), { exception: once });
    expect([await use(), await use()]).toEqual(["admit", "escalate"]);
    expect(await readApproval(ledger, once)).toBeUndefined();

    const stale = (await act(write("ci/a"))).motion;
    await amend(ledger, { rules: { ci: { forbid: { write: ["ci/**", "cd/**"] } } } });
    await refused(answer(ledger, stale, "noor", { reach: "project" }), "conflict");
    await expectSound(ledger);
  });

  test("ends for good with its time, its rule, its signer, or its agent", async () => {
    const { ledger, clock } = await teamLedger(await fresh());
    const andBack = (there, back) => async () => [await amend(ledger, there), await amend(ledger, back)];
    const noor = (changed) => ({ people: { noor: changed } });
    const ENDS = [
      ["rule_changed", "noor", andBack({ rules: { ci: { priority: 1 } } }, { rules: { ci: { priority: null } } })],
      ["signers_gone", "noor", andBack(noor({ keys: [] }), noor({ keys: [KEYS.noor.publicKey] }))],
      ["signers_gone", "noor", andBack(noor({ access: "reviewer" }), noor({ access: "approver" }))],
      [
        "signers_gone",
        "temp",
        async () => [(clock.now += 10 * DAY), await amend(ledger, { people: { temp: { until: null } } })],
      ],
      ["expired", "noor", () => (clock.now += 90 * DAY)],
      [
        "agent_revoked",
        "noor",
        async () => [
          await ratify(ledger, { kind: "revocation", target: { agent: "planner" } }),
          await amend(ledger, { agents: { planner: {} } }),
        ],
      ],
    ];
    for (const [cause, signer, end] of ENDS) {
      const id = await approveAhead(ledger, await inShop(ledger), write("ci/a"), "project", [signer]);
      await amend(ledger, { name: id, rules: { ci: { text: `As of ${id}.` } } });
      expect((await (await inShop(ledger))(write("ci/a"))).standing).toBe(id);
      await end();
      expect(await verdictOf(inShop(ledger), write("ci/a")), cause).toBe("escalate");
      expect((await readApproval(ledger, id)).ended.cause).toBe(cause);
    }
    const act = await inShop(ledger);
    await approveAhead(ledger, act, TEST, "trajectory");
    await act(FINISH);
    expect((await listApprovals(ledger, { ended: true })).approvals[0].ended.cause).toBe("finished");
    await expectSound(ledger);
  });

  test("counts in a preview as it stood at each step, and an amendment says that it ends it", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t", IN_SHOP);
    await act(write("ci/a"));
    const id = await approveAhead(ledger, await inShop(ledger), write("ci/a"), "project", ["noor"]);
    await act(write("ci/a"));
    const patch = { rules: { ci: { approvals: 2 } } };
    const { meaning } = await viewMotion(ledger, (await propose(ledger, { kind: "amendment", patch })).id);
    expect(meaning.changes.at(-1).sentence).toBe(
      `It ends 1 standing approval for a project (${id}), so agents will ask again.`,
    );
    await retractApproval(ledger, id, "dev");
    await act(write("ci/a"));
    const under = async (policy) =>
      [...(await whatIf(ledger, { policy, trajectory: "t" })).values()]
        .slice(1)
        .map((one) => one.standing ?? one.verdict);
    expect(await under(patched(ledger, {}))).toEqual(["escalate", id, "escalate"]);
    expect(await under(patched(ledger, patch))).toEqual(["escalate", "escalate", "escalate"]);
  });

  const sooner = ({ standing, ...vote }) => ({
    ...vote,
    standing: { ...standing, until: new Date(START + DAY).toJSON() },
  });

  test.each([
    ["a second copy", (given) => given, /no new standing approval/],
    [
      "other terms than were signed",
      (_, open) => ({ ...open, approvals: open.approvals.map(sooner) }),
      /No key of noor/,
    ],
    ["one signature of two", (_, open) => open, /could no longer give it/],
    [
      "a reviewer's retraction",
      ({ motion }) => ({ kind: "retraction", motion: motion.id, person: "rita" }),
      /may take it back/,
    ],
  ])("is refused by both verifiers, even without its trajectory, if the gate records %s", async (_, change, fault) => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t", IN_SHOP);
    const ids = [
      await approveAhead(ledger, act, refund(900), "project", ["noor", "omar"]),
      (await act(refund(2000))).motion,
    ];
    await answer(ledger, ids[1], "noor", { reach: "project" });
    await begin(ledger, "other");
    await ledger.transact(async (attempt) => {
      const { exceptions } = (await attempt.peek("t")).trajectory;
      const records = ids.map((id) => {
        const {
          record: { version, body, proposer },
          votes,
        } = exceptions.get(id);
        const approvals = votes.map(({ authority, standing, key, signature }) => ({
          authority,
          standing,
          key,
          signature,
        }));
        return { kind: "standing", motion: { id, version, body, proposer }, approvals };
      });
      attempt.stage((stage) => stage.toGovernance({ ...stage.place("governance"), ...change(...records) }));
    });
    for (const asked of [undefined, { trajectory: "other" }]) {
      expect(await verdictsOn(ledger, asked)).toEqual([
        expect.stringMatching(fault),
        expect.not.stringMatching(/^ok$/),
      ]);
    }
  });

  test("is refused by both verifiers where the gate claims it for another step", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t", IN_SHOP);
    await approveAhead(ledger, act, TEST, "trajectory");
    const { index } = await act(TEST);
    const { record } = await ledger.store.record(index);
    const effect = { ...record.effect, run: ["mise deploy"], unread: ["mise deploy"] };
    await appendUnchecked(ledger, "t", (_, place) => ({ ...record, ...place, id: "forged", effect }));
    const [ours, theirs] = await verdictsOn(ledger);
    expect([ours, theirs]).toEqual([
      expect.stringContaining("the rules in force give escalate"),
      expect.stringContaining("forged"),
    ]);
  });
});
