import { afterAll, beforeAll, expect, it } from "vitest";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, foundTestLedger } from "../support/ledger.ts";

describeOnEmbedded("evidence that must come from a named agent", (fresh) => {
  const rule = (agent) => ({ text: "Checked.", when: `"${agent}" in effect.call`, needs: `cited.agent == "${agent}"` });
  let ledger;
  beforeAll(async () => {
    ledger = await foundTestLedger(await fresh(), { rules: { w: rule("worker"), p: rule("planner") } });
  });
  afterAll(() => ledger.close());

  it("cannot be made by sending spans in its name", async () => {
    const step = (id, agent, action) => ({ id, agent, trajectory: "t", action });
    const steps = [
      step("task", "planner", { type: "task", goal: "Ship." }),
      step("handoff", "planner", { type: "delegate", to: "worker" }),
      step("test", "worker", { type: "shell", command: "pytest" }),
      step("passed", "worker", { type: "result", of: "test", ok: true }),
    ];
    await submitObserved(ledger, { source: "spans", caller: "planner", steps });
    const ask = (id, action, rest) =>
      submitStep(ledger, credentialOf("planner"), { ...step(id, "planner", action), ...rest });
    const { state } = await ask("read", { type: "file.read", path: "a" });
    const needing = (name) => ask(name, { type: "tool", name, args: {} }, { state, evidence: ["passed"] });
    expect(await needing("worker")).toMatchObject({ verdict: "block", failed: ["evidence"] });
    expect(await needing("planner")).toMatchObject({ verdict: "admit" });
  });
});
