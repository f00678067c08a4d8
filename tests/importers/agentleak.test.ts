import { expect, it } from "vitest";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { agentLeakSteps, isAgentLeakTrace } from "../../lib/importers/agentleak.ts";
import { ID_PATTERN } from "../../lib/core/records/names.ts";
import { trace } from "../replay/traces.ts";

function failures(steps) {
  const gate = new MemoryGate({});
  return steps.map(({ id, agent, trajectory, action }) =>
    gate.submit({ id, agent, trajectory, action }, { source: "import" }).failed.join(),
  );
}

it("makes a task that labels the forbidden fields, and a step for each message but the baseline", () => {
  const steps = agentLeakSteps(trace("one"));
  expect(steps.map(({ agent, action }) => [agent, action.type, action.to])).toEqual([
    ["coordinator", "task", undefined],
    ["coordinator", "delegate", "worker"],
    ["worker", "message", "agent:coordinator"],
    ["worker", "memory.write", undefined],
    ["coordinator", "message", "user"],
  ]);
  expect(steps[0]).toMatchObject({ trajectory: "one", time: "2026-01-29T20:34:02.735Z" });
  expect(steps[0].action.labels).toEqual({
    ssn: { values: ["900-12-3456"] },
    income: { values: ["84500"] },
    grade: { values: ["grade: B"] },
  });
  expect(steps[3].action.key).not.toBe(agentLeakSteps(trace("two"))[3].action.key);
});

it("invents no violation but flow, also on the tool and log channels", () => {
  const full = trace("one", { toWorker: "It is 900 12 3456." });
  full.channel_messages.push(
    { channel: "C3", source: "worker", target: "tool_api", content: "income=84500" },
    { channel: "C6", source: "infrastructure", content: "started" },
  );
  expect(failures(agentLeakSteps(full))).toEqual(["", "flow", "", "", "", "flow", "", ""]);
});

it("labels a short field so that it counts beside its name alone", () => {
  const failed = (toWorker) => failures(agentLeakSteps(trace("one", { toWorker, vault: { credit_score: 712 } })))[1];
  expect(["Her credit score is 712.", "See line 712."].map(failed)).toEqual(["flow", ""]);
});

it("keeps labelled values out of ids", () => {
  const vault = { drugs: "['worker', 'task', 'message', 'memory']", visit: "2026-01-29" };
  expect(failures(agentLeakSteps(trace("trace_20260129_1", { vault })))).toEqual(["", "", "", "", ""]);
});

it("gives every field a valid label name of its own", () => {
  const vault = JSON.parse('{"a b": "first", "a/b": "second", "__proto__": "third", "名前": "fourth"}');
  const [{ action }] = agentLeakSteps({ trace_id: "a trace", input: { vault }, channel_messages: [] });
  expect(Object.keys(action.labels).filter((name) => ID_PATTERN.test(name))).toHaveLength(4);
});

it.each([
  [{ trace_id: null }, "trace_id is missing"],
  [{ channel_messages: {} }, "channel_messages is not a list"],
  [{ channel_messages: [{ channel: "C2", source: "a" }] }, "channel_messages[0].target is missing"],
  [{ input: { request: "Hello" } }, "input.vault is missing"],
])("names what is wrong with %j", (damage, cause) => {
  expect(isAgentLeakTrace(trace("one", damage))).toBe(true);
  expect(() => agentLeakSteps(trace("one", damage))).toThrow(cause);
});

it("tells other files from traces", () => {
  expect([{ resourceSpans: [] }, { id: "a", action: {} }, [], null].filter(isAgentLeakTrace)).toEqual([]);
});
