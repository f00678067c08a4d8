import { outlineOf, readSpan } from "../../lib/importers/otlp/agent-span.ts";
import { decodeRequest } from "../../lib/importers/otlp/decode.ts";
import { traceSteps } from "../../lib/importers/otlp/trace-steps.ts";

export const TRACE = "0af7651916cd43dd8448eb211c80319c";
export const spanId = (number) => number.toString(16).padStart(16, "0");

/** A span in OTLP's JSON form. Times are in seconds. */
export function span(id, parent, [start, end], attributes = {}, more = {}) {
  const nanoseconds = (seconds) => `${1_700_000_000_000 + seconds * 1000}000000`;
  return {
    traceId: TRACE,
    spanId: spanId(id),
    parentSpanId: parent ? spanId(parent) : "",
    name: "span",
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    })),
    ...more,
  };
}

export const request = (spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export const agent = (name, answer) => ({
  "gen_ai.operation.name": "invoke_agent",
  "gen_ai.agent.name": name,
  ...(answer && { "gen_ai.output.messages": [{ role: "assistant", parts: [{ type: "text", content: answer }] }] }),
});

export const tool = (name, args = {}, more = {}) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": name,
  "gen_ai.tool.call.arguments": args,
  ...more,
});

export const asks = (id, name, args = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.output.messages": [{ role: "assistant", parts: [{ type: "tool_call", id, name, arguments: args }] }],
});

export const read = (spans) => decodeRequest(request(spans)).spans.map(readSpan);

/** Judges each batch in turn, remembering what the ledger and the outlines would. */
export function judgeBatches(batches, context = {}) {
  const known = new Map();
  const outlines = [];
  return batches.flatMap((spans) => {
    const steps = traceSteps([...outlines, ...spans], { trajectory: "t", known, ...context });
    outlines.push(...spans.map(outlineOf));
    for (const { id, agent, grant, action } of steps) {
      known.set(id, { agent, grant, to: action.type === "delegate" ? action.to : undefined });
    }
    return steps;
  });
}

export const summary = (steps) =>
  steps.map(({ agent, action }) => [agent, action.type, action.name ?? action.to].filter(Boolean).join(" "));

export const toolsOf = (steps) => summary(steps.filter(({ action }) => action.type === "tool"));

/** What the kernel would refuse whatever the policy: each is a violation that the mapping invented. */
export function structuralFaults(steps) {
  const faults = [];
  const holders = new Map();
  const actors = new Map();
  for (const { id, agent, grant, action } of steps) {
    if (actors.has(id)) faults.push(`${id} is there twice`);
    if (action.type === "task" ? actors.size > 0 : holders.get(grant)?.agent !== agent)
      faults.push(`${id} has no grant`);
    if (action.type === "result" && actors.get(action.of) !== agent) faults.push(`${id} is of no step of its agent`);
    if (action.type === "task") holders.set(id, { agent, depth: 0 });
    if (action.type === "delegate") holders.set(id, { agent: action.to, depth: holders.get(grant)?.depth + 1 });
    if (holders.get(id)?.depth > 64) faults.push(`${id} is too deep`);
    actors.set(id, agent);
  }
  return faults;
}
