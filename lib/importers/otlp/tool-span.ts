import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import type { AgentSpan } from "./agent-span.ts";
import { first, idOf, INPUT_KEYS, OUTPUT_KEYS } from "./attributes.ts";
import type { RawSpan } from "./decode.ts";
import { asArguments, asName, asText } from "./values.ts";

const TOOL_KEYS = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const CALL_ID_KEYS = ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"];
const ARGUMENT_KEYS = [
  "gen_ai.tool.call.arguments",
  "gcp.vertex.agent.tool_call_args",
  "tool_arguments",
  "ai.toolCall.args",
  "ai.toolCall.input",
];
const RESULT_KEYS = [
  "gen_ai.tool.call.result",
  "gcp.vertex.agent.tool_response",
  "tool_response",
  "ai.toolCall.result",
  "ai.toolCall.output",
];

export function readTool(raw: RawSpan, ok: boolean): Pick<AgentSpan, "calls" | "content" | "starts"> {
  const name = asName(first(raw, TOOL_KEYS)) ?? asName(raw.name.replace(/^execute_tool |\.tool$/, "")) ?? "tool";
  const stated = asArguments(first(raw, ARGUMENT_KEYS)) ?? unwrapKeywords(asArguments(first(raw, INPUT_KEYS)));
  const args = stated ?? asArguments(eventValue(raw, "gen_ai.tool.message", "content"));
  const result = first(raw, [...RESULT_KEYS, ...OUTPUT_KEYS]) ?? eventValue(raw, "gen_ai.choice", "message");
  return {
    starts: idOf(args?.subagent_type),
    calls: [{ id: asName(first(raw, CALL_ID_KEYS)), name, args }],
    content: { ok, output: asText(result ?? (raw.error || undefined)) },
  };
}

/** Python decorators record a call as `{ args, kwargs }`, which would hide each argument from the policy. */
function unwrapKeywords(call: JsonObject | undefined): JsonObject | undefined {
  if (!call || !Array.isArray(call.args) || !isJsonObject(call.kwargs)) return call;
  const { args, kwargs, ...others } = call;
  if (Object.keys(others).some((key) => key !== "sanitize_inputs_outputs") || "args" in kwargs) return call;
  return args.length > 0 ? { ...kwargs, args } : kwargs;
}

function eventValue({ events }: RawSpan, name: string, key: string): Json | undefined {
  return events.find((event) => event.name === name)?.attributes.get(key);
}
