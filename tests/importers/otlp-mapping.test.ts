import { describe, expect, test } from "vitest";
import { decodeRequest } from "../../lib/importers/otlp/decode.ts";
import { toId } from "../../lib/importers/otlp/ids.ts";
import { parseWith } from "../../lib/core/records/schemas/parse.ts";
import { observedStepSchema } from "../../lib/gate/schemas/step.ts";
import {
  agent,
  asks,
  judgeBatches,
  read,
  request,
  span,
  spanId,
  structuralFaults,
  summary,
  tool,
  toolsOf,
  TRACE,
} from "./spans.ts";

function stepsOf(...batches) {
  const steps = judgeBatches(batches.map(read), { caller: "host" });
  expect(structuralFaults(steps)).toEqual([]);
  return steps.map((step) => parseWith(observedStepSchema, step));
}

const TEAM = [
  span(1, 0, [0, 10], agent("lead", "Done.")),
  span(2, 1, [1, 2], asks("c1", "ask", { q: 1 })),
  span(3, 1, [2, 8], tool("ask", { q: 1 }, { "gen_ai.tool.call.id": "c1" })),
  span(4, 3, [3, 7], agent("Web Researcher", "Found it.")),
  span(5, 4, [4, 5], tool("search"), { status: { code: "STATUS_CODE_ERROR", message: "timed out" } }),
];
const [LEAD, ASKING, ASK, RESEARCHER, SEARCH] = TEAM;

describe("a whole trace", () => {
  test("becomes a task, a delegation, calls, results and messages", () => {
    const steps = stepsOf(TEAM);
    expect(summary(steps)).toEqual([
      "lead task",
      "lead tool ask",
      "lead delegate Web-Researcher",
      "Web-Researcher tool search",
      "Web-Researcher result",
      "Web-Researcher message agent:lead",
      "lead result",
      "lead message user",
    ]);
    expect(steps[4]).toMatchObject({ time: "2023-11-14T22:13:25.000Z", action: { ok: false, content: "timed out" } });
  });

  test("gives the same steps in any order, and nothing when sent again", () => {
    expect(stepsOf([...TEAM.toReversed(), ASK], TEAM)).toEqual(stepsOf(TEAM));
  });

  test("cites the agent's own earlier results where the rules ask for evidence", () => {
    expect(judgeBatches([read(TEAM)], { cites: true }).at(-1).evidence).toEqual([`${spanId(3)}.result`]);
  });
});

describe("late and missing spans", () => {
  test("a late child goes to the agent that was judged before it", () => {
    expect(toolsOf(stepsOf([LEAD, ASKING, ASK, RESEARCHER], [SEARCH]))).toEqual(toolsOf(stepsOf(TEAM)));
  });

  test("a slow tool adds only its result to the call that the model asked for", () => {
    expect(summary(stepsOf([ASKING], [ASK], [LEAD]))).toEqual([
      "host task",
      "host tool ask",
      "host result",
      "host message user",
    ]);
  });

  test("a late model span does not repeat a call", () => {
    expect(toolsOf(stepsOf([LEAD, ASK], [ASKING]))).toEqual(["lead tool ask"]);
  });

  test("a missing agent's calls are not given to its delegate", () => {
    expect(toolsOf(stepsOf(TEAM.slice(1)))).toEqual(["host tool ask", "Web-Researcher tool search"]);
  });

  test("an agent under a missing parent is not said to have told the user", () => {
    expect(stepsOf([RESEARCHER]).at(-1).action).toEqual({ type: "result", of: "task", ok: true, content: "Found it." });
  });

  test("a late root gets no delegation from its own delegate", () => {
    expect(summary(stepsOf([RESEARCHER, SEARCH], [LEAD, ASK])).join()).not.toContain("delegate");
  });

  test("an orphan goes to the one agent that was running, and not to one of two", () => {
    const orphan = span(9, 8, [4, 5], tool("read"));
    expect(toolsOf(stepsOf([LEAD, ASK, RESEARCHER, orphan]))).toContain("Web-Researcher tool read");
    const rival = span(6, 1, [3, 7], agent("rival"));
    expect(toolsOf(stepsOf([LEAD, ASK, RESEARCHER, rival, orphan]))).toContain("host tool read");
  });
});

describe("conventions", () => {
  test("Vercel's legacy spans", () => {
    const calls = [{ toolCallId: "c", toolName: "weather", input: '{"city":"Oslo"}' }];
    const steps = stepsOf([
      span(1, 0, [0, 9], {
        "ai.operationId": "ai.generateText",
        "ai.telemetry.functionId": "guide",
        "ai.prompt": { prompt: "Rain?" },
        "ai.response.text": "No.",
      }),
      span(2, 1, [1, 2], { "ai.operationId": "ai.generateText.doGenerate", "ai.response.toolCalls": calls }),
      span(3, 1, [2, 3], {
        "ai.operationId": "ai.toolCall",
        "ai.toolCall.name": "weather",
        "ai.toolCall.id": "c",
        "ai.toolCall.args": { city: "Oslo" },
        "ai.toolCall.result": '"dry"',
      }),
    ]);
    expect(steps.map(({ agent, action }) => [agent, action])).toEqual([
      ["guide", { type: "task", goal: "Rain?" }],
      ["guide", { type: "tool", name: "weather", args: { city: "Oslo" } }],
      ["guide", { type: "result", of: spanId(3), ok: true, content: '"dry"' }],
      ["guide", { type: "message", to: "user", content: "No." }],
    ]);
  });

  test("an OpenInference handoff is a delegation and no tool call", () => {
    const kind = (name, more) => ({ "openinference.span.kind": name, ...more });
    const steps = stepsOf([
      span(1, 0, [0, 9], kind("AGENT"), { name: "Agent workflow" }),
      span(2, 1, [0, 3], kind("AGENT", { "graph.node.id": "triage" })),
      span(
        3,
        2,
        [1, 2],
        kind("LLM", { "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "transfer_to_billing" }),
      ),
      span(4, 2, [2, 3], kind("TOOL"), { name: "handoff to billing" }),
      span(5, 1, [3, 5], kind("AGENT", { "graph.node.id": "billing", "graph.node.parent_id": "triage" })),
      span(
        6,
        1,
        [5, 9],
        kind("AGENT", { "graph.node.id": "refunds", "graph.node.parent_id": "billing", "output.value": "Paid." }),
      ),
    ]);
    expect(summary(steps)).toEqual([
      "triage task",
      "triage delegate billing",
      "billing delegate refunds",
      "refunds message user",
    ]);
  });

  test("OpenLLMetry's decorators and numbered messages", () => {
    const steps = stepsOf([
      span(1, 0, [0, 9], { "traceloop.span.kind": "agent", "traceloop.entity.name": "coder" }),
      span(2, 1, [1, 2], {
        "traceloop.span.kind": "tool",
        "traceloop.entity.name": "rm",
        "traceloop.entity.input": { args: [], kwargs: { path: "a" } },
      }),
      span(3, 1, [3, 4], {
        "llm.request.type": "chat",
        "gen_ai.completion.0.tool_calls.0.id": "c",
        "gen_ai.completion.0.tool_calls.0.name": "ls",
      }),
      span(4, 1, [5, 6], {
        "llm.request.type": "chat",
        "gen_ai.prompt.0.role": "tool",
        "gen_ai.prompt.0.tool_call_id": "c",
        "gen_ai.prompt.0.content": "b",
        "gen_ai.completion.0.content": "Gone.",
      }),
    ]);
    expect(steps.slice(1).map(({ action }) => action.args ?? action.content)).toEqual([
      { path: "a" },
      undefined,
      {},
      "b",
      "Gone.",
    ]);
  });

  test("a model that reuses a call id makes two calls; two instrumentations of one make one", () => {
    const run = (id, parent, times) => span(id, parent, times, tool("ls", {}, { "gen_ai.tool.call.id": "call_0" }));
    const spans = [LEAD, span(2, 1, [1, 2], asks("call_0", "ls")), run(3, 1, [2, 3]), run(4, 3, [2, 3])];
    expect(toolsOf(stepsOf([...spans, span(5, 1, [4, 5], asks("call_0", "ls")), run(6, 1, [5, 6])]))).toHaveLength(2);
  });
});

describe("odd spans", () => {
  test("delegations stop at 64 deep, and the work below is still judged", () => {
    const chain = Array.from({ length: 5000 }, (_, at) => span(at + 1, at, [0, 9], agent(`a${at}`)));
    expect(toolsOf(stepsOf([...chain, span(9999, 5000, [1, 2], tool("ls"))]))).toEqual(["a64 tool ls"]);
  });

  test("spans that are each other's parents are judged", () => {
    expect(toolsOf(stepsOf([span(1, 2, [0, 9], agent("a")), span(2, 1, [1, 2], tool("ls"))]))).toEqual(["a tool ls"]);
  });

  test("arguments that no step could hold are kept as text", () => {
    const deep = `${'{"a":'.repeat(100)}"needle"${"}".repeat(100)}`;
    const steps = stepsOf([
      span(1, 0, [0, 1], tool("a", deep)),
      span(2, 0, [2, 3], tool("b", '{"cut": "sho')),
      span(3, 0, [4, 5], tool("c", '{"n":1e20}')),
    ]);
    expect(JSON.stringify(steps[1].action.args)).toContain("needle");
    expect([steps[3].action.args, steps[5].action.args]).toEqual([{ input: '{"cut": "sho' }, { n: "1e20" }]);
  });

  test("ids may be hex in either case or base64, and a span without one is counted", () => {
    const ids = [TRACE.toUpperCase(), Buffer.from(TRACE, "hex").toString("base64"), "0".repeat(32), "xyz"];
    const { spans, rejected } = decodeRequest(request(ids.map((traceId) => ({ ...LEAD, traceId }))));
    expect([spans.map(({ trace }) => trace), rejected]).toEqual([[TRACE, TRACE], 2]);
  });

  test("any name becomes an id, and names in other scripts stay apart", () => {
    expect(["Crème Agent", "__proto__"].map(toId)).toEqual(["Creme-Agent", "proto__"]);
    expect(toId("研究 agent")).not.toBe(toId("助手 agent"));
    expect(toId("x".repeat(300))).toHaveLength(128);
  });
});
