import { expect, test } from "vitest";
import { castVote, withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { answerOf, begin, delegateTo, migration } from "../exceptions/support.ts";
import { propose, ratify } from "../motions/support.ts";
import { allRecords, KEY, write } from "../projections/traffic.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf } from "../support/ledger.ts";
import { answer, DAY, expectSound, KEYS, linesOf, refund, shell, teamLedger } from "./support.ts";

const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });
const amend = (ledger, patch) => ratify(ledger, { kind: "amendment", patch });

describeOnEmbedded("an exception", (fresh) => {
  test("is answered by authorities and approvers, and by an owner only where the policy says so", async () => {
    const { ledger, clock } = await teamLedger(await fresh());
    const [act, ofOmar] = [await begin(ledger, "t"), await begin(ledger, "u", { agent: "worker" })];
    const awaiting = async (asked) => (await answerOf(ledger, (await asked).motion)).awaiting.toSorted().join(" ");
    expect(await awaiting(act(write("ci/a")))).toBe("ada ben cy noor omar temp");
    expect(await awaiting(act(shell("mise test")))).toBe("ada ben cy dev noor omar temp");
    expect(await awaiting(act(shell("git push --force https://a.example/b")))).toContain("dev");
    expect(await awaiting(ofOmar(write("ci/a")))).toBe("ada ben cy noor temp");

    const { motion } = await act(write("ci/a"));
    for (const who of ["dev", "rita"]) await refused(answer(ledger, motion, who), "not_eligible");
    await refused(answer(ledger, (await ofOmar(write("ci/a"))).motion, "omar"), "not_eligible");
    await refused(answer(ledger, (await ofOmar(shell("mise test"))).motion, "dev"), "not_eligible");
    await refused(answer(ledger, motion, "noor", { key: "omar" }), "bad_signature");
    expect((await answer(ledger, motion, "temp")).status).toBe("ratified");
    expect((await answer(ledger, (await act(shell("mise test"))).motion, "dev")).status).toBe("ratified");

    await amend(ledger, { ratification: { selfApproval: true } });
    expect((await answer(ledger, (await ofOmar(write("ci/a"))).motion, "omar")).status).toBe("ratified");

    const draft = { kind: "amendment", patch: { name: "Ours" } };
    await propose(ledger, draft, { person: "temp" });
    clock.now += 10 * DAY;
    await refused(propose(ledger, draft, { person: "temp" }), "forbidden");
    await refused(answer(ledger, (await act(write("ci/b"))).motion, "temp"), "not_eligible");
    await expectSound(ledger);
  });

  test("is the only motion that a key under `people` signs, also for somebody who is an authority", async () => {
    const { ledger } = await teamLedger(await fresh());
    const bodies = [
      { kind: "amendment", patch: { name: "Ours" } },
      { kind: "revocation", target: { agent: "worker" } },
      { kind: "revocation", target: { rule: "ci" } },
    ];
    for (const body of bodies) {
      const { id } = await propose(ledger, body, { person: "rita" });
      await refused(answer(ledger, id, "noor"), "not_eligible");
      await refused(answer(ledger, id, "ada", { key: "ada's other" }), "bad_signature");
      await refused(answer(ledger, id, "ben", { reason: "No." }), "invalid");
      await refused(answer(ledger, id, "ben", { reach: "trajectory" }), "invalid");
    }
    const { motion } = await (await begin(ledger, "t"))(write("ci/a"));
    expect((await answer(ledger, motion, "ada", { key: "ada's other" })).status).toBe("ratified");
    await expectSound(ledger);
  });

  test("has to satisfy each finding, as its rule reads when the votes are counted and when it is used", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t");
    const both = (await act(shell("mise test > ci/log"))).motion;
    expect(await answer(ledger, both, "dev")).toMatchObject({ status: "open", approvals: 1, needed: 2 });
    expect((await answer(ledger, both, "noor")).status).toBe("ratified");

    const large = (await act(refund(900))).motion;
    await refused(answer(ledger, large, "ada"), "not_eligible");
    expect(await answer(ledger, large, "noor")).toMatchObject({ status: "open", awaiting: ["ben", "omar"] });
    await refused(answer(ledger, large, "noor"), "already_voted");
    const plain = (await act(write("ci/a"))).motion;
    await amend(ledger, { rules: { refunds: { approvals: 1 }, ci: { approvers: ["cy"] } } });
    expect(await answerOf(ledger, large)).toMatchObject({ approvals: 1, needed: 2 });
    expect((await answer(ledger, large, "ben")).status).toBe("ratified");
    await refused(answer(ledger, plain, "noor"), "not_eligible");

    // Noor's approval of the write no longer does, and the owner's never answered for a rule that came later.
    await act(write("a"));
    const mine = (await act(shell("mise lint"))).motion;
    await answer(ledger, mine, "dev");
    await amend(ledger, { rules: { mise: { kind: "escalation", forbid: { run: ["mise lint"] } } } });
    await act(write("a"));
    for (const [command, exception] of [
      ["mise test > ci/log", both],
      ["mise lint", mine],
    ]) {
      const again = await act(shell(command), { exception });
      expect([again.verdict, again.motion === exception]).toEqual(["escalate", false]);
    }
    expect((await act(refund(900), { exception: large })).verdict).toBe("admit");
    await expectSound(ledger);
  });

  test("is left to the approvers of its agent's team, unless a rule names others", async () => {
    const { ledger } = await teamLedger(await fresh());
    const over = { from: "2001-01-01", to: "2001-04-01" };
    const people = { noor: { teams: ["pay"] }, omar: { teams: ["web"] }, temp: { period: over } };
    await amend(ledger, { people, agents: { planner: { team: "web" } } });
    const act = await begin(ledger, "t");
    const [usual, named] = [(await act(migration())).motion, (await act(refund(900))).motion];
    expect((await answerOf(ledger, usual)).awaiting).toEqual(["ada", "ben", "cy", "omar"]);
    await refused(answer(ledger, usual, "noor"), "not_eligible");
    await refused(answer(ledger, usual, "temp"), "not_eligible");
    expect((await answer(ledger, usual, "omar")).status).toBe("ratified");
    expect((await answer(ledger, named, "noor")).approvals).toBe(1);
    await expectSound(ledger);
  });

  test("stays open after an approval, although nobody is left to answer another of its findings", async () => {
    const { ledger } = await teamLedger(await fresh());
    await amend(ledger, { rules: { ci: { approvers: ["omar"] } } });
    const { motion } = await (await begin(ledger, "t"))(shell("mise test > ci/log"));
    await amend(ledger, { people: { omar: { access: "viewer" } } });
    expect((await answer(ledger, motion, "dev")).status).toBe("open");
    await expectSound(ledger);
  });

  test("ends at one no with a reason, which the agent is told, masked, until it is erased", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t");
    const { motion } = await act(migration());
    expect((await answer(ledger, motion, "ada", { vote: "reject" })).status).toBe("open");
    await refused(answer(ledger, motion, "rita", { reason: "No." }), "not_eligible");
    await refused(answer(ledger, motion, "noor", { reason: "Yes.", vote: "approve" }), "invalid");
    const signed = ballotOf("noor", await answerOf(ledger, motion), "reject", { reason: "No." }, KEYS.noor);
    await refused(castVote(ledger, motion, { ...signed, reason: "Yes, do." }), "bad_signature");
    await refused(castVote(ledger, motion, { ...signed, reason: undefined, salt: undefined }), "bad_signature");
    await refused(castVote(ledger, motion, { ...signed, salt: undefined }), "invalid");

    expect((await answer(ledger, motion, "noor", { reason: `Use a flag, and not ${KEY}.` })).status).toBe("rejected");
    const refusal = { by: "noor", reason: "Use a flag, and not [masked:api-key]." };
    expect((await answerOf(ledger, motion)).refusal).toMatchObject(refusal);
    const blocked = await act(migration());
    expect(blocked).toMatchObject({ verdict: "block", refusal, reason: expect.stringContaining(refusal.reason) });
    expect(JSON.stringify(await allRecords(ledger))).not.toContain("Use a flag");
    expect(JSON.stringify(await linesOf(ledger))).toContain("Use a flag");
    await expectSound(ledger);

    await ratify(ledger, { kind: "erasure", trajectory: "t" });
    expect((await answerOf(ledger, motion)).refusal).not.toHaveProperty("reason");
    expect(JSON.stringify(await linesOf(ledger))).not.toContain("Use a flag");
    await expectSound(ledger);
  });

  test("is kept until a helper or its main agent names it, and outlives a new worktree", async () => {
    const { ledger } = await teamLedger(await fresh());
    const act = await begin(ledger, "t");
    await act(delegateTo("aide"));
    const AIDE = { agent: "aide" };
    for (const [asker, user] of [
      [AIDE, {}],
      [{}, AIDE],
    ]) {
      const { motion } = await act(migration(), asker);
      await answer(ledger, motion, "noor");
      expect(await act(migration(), user)).toMatchObject({ verdict: "escalate", motion });
      expect((await act(migration(), { ...user, exception: motion })).reason).toBe(
        `Admitted: exception ${motion} was ratified for this action.`,
      );
      const again = await act(migration(), asker);
      expect(again.verdict).toBe("escalate");
      await withdrawMotion(ledger, again.motion, credentialOf("planner"));
    }

    const action = shell("touch ci/a /srv/other/b", { creates: ["ci/a"], worktrees: ["/srv/other"] });
    const more = { ...action, worktrees: ["/srv/other", "/srv/third"] };
    const { motion } = await act(action);
    expect((await act(more)).motion).toBe(motion);
    await answer(ledger, motion, "noor");
    // Now it would overwrite a file, or write through a link.
    for (const changed of [{ creates: [] }, { links: { "ci/a": "ci/b" } }]) {
      expect((await act({ ...more, ...changed }, { exception: motion })).verdict).toBe("escalate");
    }
    expect((await act(more, { exception: motion })).verdict).toBe("admit");
    await answer(ledger, (await act(more)).motion, "noor", { reason: "Once was enough." });
    expect((await act(action)).verdict).toBe("block");
    await expectSound(ledger);
  });
});
