import { expect, test } from "vitest";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { openTask, patched, ratify } from "../motions/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger, POLICY } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { verifyIndependently } from "./independent/bundle.ts";

const call = (name, args = {}) => ({ type: "tool", name, args });
const SECTIONS = {
  labels: { address: { patterns: ["[a-z]+@[a-z]+[.]org"], allow: ["tool:mail"] } },
  rules: {
    own: { text: "planner never pays.", agents: ["planner"], forbid: 'touches(effect.call, "pay")' },
    freeze: { text: "No deployments.", kind: "defeasible", forbid: 'touches(effect.call, "deploy")' },
    oncall: { text: "But by who is on call.", agents: ["oncall*"], priority: 1, permit: "true" },
    second: { text: "Another agent checks.", when: 'touches(effect.call, "merge")', needs: "cited.agent != agent" },
    inside: { text: "Mail stays inside.", forbid: 'touches(effect.call, "mail") && !args.to.endsWith("@ours.org")' },
  },
};

async function expectBothVerify(ledger) {
  await expectVerified(ledger);
  const lines = await collect((await readBundle(ledger, { content: false })).lines);
  const records = lines.map((line) => JSON.parse(line));
  expect(verifyIndependently(records, verifierKeyOf(ledger.head.governance))).toBe(ledger.head.tree.size);
  return lines;
}

describeOnEmbedded("confined commands on a ledger", (fresh) => {
  test("get verdicts that both verifiers repeat", async () => {
    const roles = { ...POLICY.roles, lead: { ...POLICY.roles.lead, confine: true } };
    const ledger = await foundTestLedger(await fresh(), { roles });
    try {
      const { act } = await openTask(ledger);
      const ran = await act({ type: "shell", command: "./run.sh", confined: true });
      const read = await act({ type: "shell", command: "ls" });
      const decisions = [
        ran,
        await act({ type: "shell", command: "./run.sh" }),
        await act({ type: "result", of: ran.id, ok: true }),
        await act({ type: "changes", of: read.id }),
        await act({ type: "changes", of: ran.id, creates: ["src/a.ts"] }, { state: undefined }),
        await act({ type: "result", of: ran.id, ok: null }),
      ];
      expect(decisions.map(({ verdict }) => verdict)).toEqual([
        "admit",
        "escalate",
        "block",
        "block",
        "admit",
        "admit",
      ]);
      await expectBothVerify(ledger);
    } finally {
      await ledger.close();
    }
  });
});

describeOnEmbedded("rule maps on a ledger", (fresh) => {
  test("get verdicts that both verifiers repeat, and are shown by their sentences", async () => {
    const rules = {
      large: { kind: "escalation", forbid: { call: ["refund"], arg: "amount", above: 500 } },
      inside: { forbid: { call: ["mail"], arg: "to", in: ["ann at rival.org"] } },
      keep: { forbid: { write: ["**/*.test.*"], named: true } },
    };
    const labels = { address: { patterns: ["[a-z]+ at [a-z]+[.]org"], allow: ["tool:mail"] } };
    const ledger = await foundTestLedger(await fresh(), { rules, labels });
    try {
      const { act } = await openTask(ledger, { rules: { own: { forbid: [{ call: ["deploy"] }] } } });
      const decisions = [
        await act(call("refund", { amount: 500, card: "4111-1111" })),
        await act(call("refund", { amount: 501 })),
        await act(call("refund", { amount: "501" })),
        await act(call("mail", { to: "ann at rival.org" })),
        await act(call("mail", { to: "bob at ours.org" })),
        await act({ type: "file.write", path: "src/A.Test.ts" }),
        await act(call("deploy")),
      ];
      expect(decisions.map(({ verdict }) => verdict).join(" ")).toBe("admit escalate block block admit block block");
      expect(decisions[1].reason).toContain("Get a person's approval before calling refund with amount above 500.");
      expect(decisions[2].reason).toContain("because the argument amount is missing or is not a number.");
      const { constraints } = await act({ type: "delegate", to: "aide" });
      expect(constraints.rules).toContainEqual({ id: "own", kind: "mandatory", text: "No calling deploy." });
      expect((await expectBothVerify(ledger)).join()).not.toMatch(/4111-1111|bob at/);
    } finally {
      await ledger.close();
    }
  });
});

describeOnEmbedded("helpers and masked values on a ledger", (fresh) => {
  test("get verdicts that both verifiers repeat, with no labelled value in a record", async () => {
    const ledger = await foundTestLedger(await fresh(), SECTIONS);
    try {
      const { act, trajectory } = await openTask(ledger);
      const helper = { agent: "oncall-2" };
      await act({ type: "delegate", to: helper.agent });
      const checked = await act({ type: "result", of: (await act(call("check"), helper)).id, ok: true }, helper);
      const decisions = [
        await act(call("pay"), helper),
        await act(call("deploy"), helper),
        await act(call("merge"), { evidence: [checked.id] }),
        await act(call("mail", { to: "ann@theirs.org" })),
        await act(call("mail", { to: "ann@ours.org" })),
      ];
      expect(decisions.map(({ verdict }) => verdict)).toEqual(["block", "block", "block", "block", "admit"]);
      expect((await expectBothVerify(ledger)).join()).not.toContain("ann@");

      // Once the address is erased, only the rule that saw it is still known to have had no objection.
      await ratify(ledger, { kind: "erasure", trajectory });
      const verdictUnder = async (inside) =>
        (await whatIf(ledger, { policy: patched(ledger, { rules: { inside } }), trajectory })).get(decisions[4].index)
          .verdict;
      expect(await verdictUnder({ text: "Reworded." })).toBe("admit");
      expect(await verdictUnder({ forbid: 'touches(effect.call, "mail")' })).toBe("block");
    } finally {
      await ledger.close();
    }
  });
});
