// Extract, six checks and a chained record, in process, against the Agent Governance SDK evaluating and logging.
// Each rule forbids one tool. The action is a call that no rule forbids, with a different tool from step to step.
import { AuditLogger, PolicyEngine } from "@microsoft/agent-governance-sdk";
import { MemoryGate } from "../lib/gate/memory-gate.ts";
import type { Policy } from "../lib/core/records/policy.ts";
import { reportRatio, sideBySide } from "./support/ratio.ts";

const TRAJECTORIES = 100;
const FORBIDDEN = "danger_0";

/** Judges a call of a tool, and says whether it was allowed. */
type Judge = (tool: string) => boolean;

function holdfast(tools: string[]): Judge {
  const rules = tools.map((tool) => [tool, { text: `No ${tool}.`, forbid: `touches(effect.call, "${tool}")` }]);
  const policy: Policy = {
    roles: { worker: { scope: { call: ["*"] } } },
    agents: { bot: { role: "worker", opensTasks: true } },
    rules: Object.fromEntries(rules),
  };
  const gate = new MemoryGate(policy);
  // Opened beforehand: the peer has no tasks, and a task's answer lists every rule.
  const open = (trajectory: string): string =>
    gate.submit({ id: "task", agent: "bot", trajectory, action: { type: "task", goal: "Work." } }).state;
  const trajectories = Array.from({ length: TRAJECTORIES }, (_, place) => ({
    id: `t${place}`,
    state: open(`t${place}`),
  }));
  let count = 0;
  return (name) => {
    const { id: trajectory, state } = trajectories[count++ % trajectories.length]!;
    const action = { type: "tool", name, args: { page: count } } as const;
    return gate.record({ id: `s${count}`, agent: "bot", trajectory, state, action }).record.verdict === "admit";
  };
}

function peer(tools: string[]): Judge {
  const engine = new PolicyEngine();
  const rules = tools.map((tool) => ({ name: tool, condition: `tool == '${tool}'`, ruleAction: "deny" as const }));
  engine.loadPolicy({ name: "bench", agents: ["*"], default_action: "allow", rules });
  const logger = new AuditLogger({ maxEntries: Number.MAX_SAFE_INTEGER });
  return (tool) => {
    const { allowed } = engine.evaluatePolicy("bot", { tool });
    logger.log({ agentId: "bot", action: tool, decision: allowed ? "allow" : "deny" });
    return allowed;
  };
}

for (const { count, steps, atLeast } of [
  { count: 1, steps: 10_000, atLeast: undefined },
  { count: 100, steps: 10_000, atLeast: 2 },
  { count: 1000, steps: 2_000, atLeast: 10 },
]) {
  const tools = Array.from({ length: count }, (_, place) => `danger_${place}`);
  const run = (judge: Judge) => (): void => {
    if (judge(FORBIDDEN)) throw new Error("A forbidden call was allowed.");
    for (let step = 1; step < steps; step++) if (!judge(`search_${step % 50}`)) throw new Error("A call was refused.");
  };
  const time = await sideBySide({ ours: run(holdfast(tools)), baseline: run(peer(tools)) }, 7);
  const rate = (milliseconds: number): number => (steps * 1000) / milliseconds;
  reportRatio(`${count} ${count === 1 ? "rule" : "rules"}`, {
    ours: rate(time.ours),
    baseline: rate(time.baseline),
    unit: "steps/s",
    atLeast,
  });
}
