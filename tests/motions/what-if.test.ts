import { afterAll, beforeAll, expect, test } from "vitest";
import { whatIf } from "../../lib/services/steps/what-if.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { openTask, patched, ratify } from "./support.ts";

const KEY = "sk-abcdefghijklmnopqrstuvwx";

describeOnEmbedded("judging recorded steps under another policy", (fresh) => {
  let ledger;
  beforeAll(async () => (ledger = await foundTestLedger(await fresh())));
  afterAll(() => ledger.close());
  const under = (patch, { trajectory }) => whatIf(ledger, { policy: patched(ledger, patch), trajectory });

  test("gives the recorded judgements under the same policy", async () => {
    const run = await openTask(ledger, { labels: { name: { values: ["Maria Keller"], allow: ["user", "memory"] } } });
    await run.act({ type: "file.delete", path: "tests/a.py" });
    await run.act({ type: "file.write", path: "migrations/1.sql" });
    await run.act({ type: "message", to: "log", content: `Use ${KEY}` });
    await run.act({ type: "memory.write", key: "who", content: "It is Maria Keller." });
    const reader = await openTask(ledger);
    await reader.act({ type: "memory.read", key: "who" });
    expect((await reader.act({ type: "message", to: "log", content: "Maria Keller" })).verdict).toBe("redact");
    for (const one of [run, reader]) {
      const judgements = await under({}, one);
      const chain = await ledger.store.chain(one.trajectory, ledger.head.tree.size);
      const steps = chain.map(({ record }) => record).filter(({ kind }) => kind === "step");
      expect(steps.map(({ index }) => judgements.get(index))).toEqual(
        steps.map(({ verdict, failed, findings, rules, drift, under }) => ({
          verdict,
          failed,
          findings,
          rules,
          drift,
          under,
        })),
      );
    }
  });

  test("lets a new rule read an argument that was never recorded", async () => {
    const run = await openTask(ledger);
    const small = await run.act({ type: "tool", name: "pay", args: { amount: 5 } });
    const large = await run.act({ type: "tool", name: "pay", args: { amount: 900 } });
    const rule = { text: "No large payments.", forbid: '"pay" in effect.call && args.amount > 100.0' };
    const judgements = await under({ rules: { large: rule } }, run);
    expect(judgements.get(small.index).verdict).toBe("admit");
    expect(judgements.get(large.index).findings).toMatchObject([{ code: "forbidden", rule: "large" }]);
  });

  test("matches a new label, and counts its budget", async () => {
    const run = await openTask(ledger);
    const first = await run.act({ type: "message", to: "user", content: "Order ORD-1234" });
    const second = await run.act({ type: "message", to: "user", content: "Order ORD-5678" });
    const judgements = await under({ labels: { order: { patterns: ["ORD-\\d+"], allow: ["user"], budget: 1 } } }, run);
    expect([first, second].map(({ index }) => judgements.get(index).verdict)).toEqual(["admit", "redact"]);
  });

  test("leaves freshness out", async () => {
    const run = await openTask(ledger);
    const stale = await run.act({ type: "file.write", path: "a" }, { state: undefined });
    expect(stale.failed).toEqual(["fresh"]);
    expect((await under({}, run)).get(stale.index).verdict).toBe("admit");
  });

  test("does not let one changed verdict cascade", async () => {
    const run = await openTask(ledger);
    const write = await run.act({ type: "file.write", path: "a" });
    const judgements = await under({ agents: { planner: { opensTasks: false } } }, run);
    expect([run.opened, write].map(({ index }) => judgements.get(index).verdict)).toEqual(["block", "admit"]);
  });

  test("blocks the steps of an agent that the policy no longer lists", async () => {
    const run = await openTask(ledger);
    expect((await under({ agents: { planner: null } }, run)).get(run.opened.index).failed).toEqual(["capability"]);
  });

  test("does not show a value whose label the policy drops", async () => {
    const run = await openTask(ledger, { scope: { write: ["src/**"] } });
    const write = await run.act({ type: "file.write", path: `out/${KEY}` });
    const judgement = (await under({ labels: { "api-key": null } }, run)).get(write.index);
    expect(judgement.findings).toMatchObject([{ code: "outside_scope", entry: "out/*" }]);
  });

  test("applies a revocation only to the steps after it", async () => {
    const run = await openTask(ledger);
    const before = await run.act({ type: "file.read", path: "a" });
    await ratify(ledger, { kind: "revocation", target: { trajectory: run.trajectory, grant: "s0" } });
    const after = await run.act({ type: "file.read", path: "a" });
    const judgements = await under({}, run);
    expect([before, after].map(({ index }) => judgements.get(index).verdict)).toEqual(["admit", "block"]);
  });

  test("falls back on the recorded effect once the content is erased", async () => {
    const run = await openTask(ledger);
    const removal = await run.act({ type: "file.delete", path: "tests/a.py" });
    await ratify(ledger, { kind: "erasure", trajectory: run.trajectory });
    expect((await under({}, run)).get(removal.index).verdict).toBe("block");
    expect((await under({ rules: { "keep-tests": null } }, run)).get(removal.index).verdict).toBe("admit");
  });
});
