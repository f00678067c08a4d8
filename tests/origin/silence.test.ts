import { expect, it, onTestFinished } from "vitest";
import { listAgents } from "../../lib/services/agents/list-agents.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { listTrajectories } from "../../lib/services/review/list-activity.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, foundTestLedger } from "../support/ledger.ts";

const HOUR = 3_600_000;

describeOnEmbedded("as time passes", (fresh) => {
  it("a trajectory goes idle, and an agent that only notes prompts goes silent", async () => {
    let now = Date.now();
    const ledger = await foundTestLedger(await fresh(), {}, { clock: () => now });
    onTestFinished(() => ledger.close());
    let [count, state] = [0, undefined];
    const send = async (action, agent = "planner") => {
      const step = { id: `s${++count}`, agent, trajectory: "work", action, state };
      return ({ state } = await submitStep(ledger, credentialOf("planner"), step));
    };
    const silent = async () => (await listAgents(ledger)).agents.filter((one) => one.isSilent).map(({ id }) => id);
    const status = async () => (await listTrajectories(ledger, {})).rows[0].status;
    await send({ type: "task", goal: "Work." });
    await send({ type: "delegate", to: "helper" });
    now += HOUR - 1000;
    expect(await status()).toBe("open");
    now += 71 * HOUR;
    expect([await status(), await silent()]).toEqual(["idle", []]);

    now += 2000;
    await send({ type: "prompt", content: "Go on." });
    expect([await status(), await silent()]).toEqual(["open", ["planner", "trial", "worker"]]);
    const { index } = await send({ type: "file.read", path: "a" }, "helper");
    expect(await silent()).toEqual(["trial", "worker"]);
    expect((await listAgents(ledger)).agents[0]).toMatchObject({ id: "planner", lastStep: { index } });
  });
});
