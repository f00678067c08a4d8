import { hash } from "node:crypto";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { type JsonObject, isJsonObject, type Json } from "../../core/records/json.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { subjectSchema } from "../../gate/schemas/subject.ts";
import { first, idOf, INPUT_KEYS, OUTPUT_KEYS } from "./attributes.ts";
import type { RawSpan } from "./decode.ts";
import { inputMessages, type Message, outputMessages, type ToolCall } from "./messages.ts";
import { asName, asText, asArguments } from "./values.ts";

type SpanKind = "agent" | "workflow" | "model" | "tool" | "handoff" | "other";

/** What a span says about agents, whichever convention it follows. Times are in microseconds. */
export interface AgentSpan {
  trace: string;
  id: string;
  parent?: string;
  kind: SpanKind;
  start: number;
  end: number;
  server: boolean;
  service?: string;
  /** The agent that the span's attributes name. On a tool or model span, the one at work. */
  agent?: string;
  /** An agent span's own name, for when its attributes give none. */
  title?: string;
  /** The agent that handed over to this one. */
  sender?: string;
  /** The agent that a tool starts. */
  starts?: string;
  /** The person that the work is for. An outline has none. */
  subject?: SubjectReference;
  /** Holdfast's own attribute gave it, which outranks any user's id in the trace. */
  isSubjectStated?: boolean;
  /** The call that a tool span ran, or those that a model asked for. */
  calls: ToolCall[];
  /** Absent in an outline: what is kept of a judged span, so that late ones still find their place. */
  content?: { ok: boolean; input?: string; output?: string; responses?: [string, string][] };
}

const KINDS = new Map<string, SpanKind>([
  ...kinds("agent", "agent invoke_agent ai.generatetext ai.streamtext ai.generateobject ai.streamobject"),
  ...kinds("workflow", "workflow invoke_workflow"),
  ...kinds("model", "llm chat completion text_completion generate_content"),
  ...kinds("tool", "tool execute_tool ai.toolcall"),
  ...kinds("handoff", "handoff agent_handoff"),
]);
const KIND_KEYS = ["openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "ai.operationId"];
const AGENT_KEYS = ["gen_ai.agent.name", "agent.name", "ai.telemetry.functionId"];
// smolagents names a managed agent nowhere but in the fixed opening of its task.
const MANAGED_AGENT = /^(?:New task:\n)?You're a helpful agent named '([^'\n]{1,128})'\.\n/;

export function readSpan(raw: RawSpan): AgentSpan {
  const { trace, id, parent, start, end, server } = raw;
  const kind = kindOf(raw);
  const service = raw.service?.startsWith("unknown_service") ? undefined : idOf(raw.service);
  const span = { trace, id, parent, kind, start, end, server, service, agent: idOf(first(raw, AGENT_KEYS)) };
  const ok = raw.error === undefined && !raw.attributes.get("error.type");
  const details = kind === "tool" ? readTool(raw, ok) : readMessages(raw, span, ok);
  const calls = details.calls.map((call) => ({ ...call, digest: call.args && digestOf(trace, call.args) }));
  return { ...span, ...details, calls, ...subjectOf(raw) };
}

export function outlineOf(span: AgentSpan): AgentSpan {
  const calls = span.calls.map((call) => ({ ...call, args: undefined }));
  return { ...span, calls, content: undefined, subject: undefined };
}

const OWN_SUBJECT_KEY = "holdfast.subject";
/** OpenTelemetry's own, which OpenInference shares, and then those of Langfuse, OpenLLMetry, the AI SDK and LangSmith. */
const USER_KEYS = [
  "enduser.id",
  "user.id",
  "enduser.pseudo.id",
  "langfuse.user.id",
  "traceloop.association.properties.user_id",
  "ai.telemetry.metadata.userId",
  "langsmith.metadata.user_id",
  "kagent.user_id",
];

function subjectOf({ attributes }: RawSpan): Pick<AgentSpan, "subject" | "isSubjectStated"> {
  for (const key of [OWN_SUBJECT_KEY, ...USER_KEYS]) {
    const subject = attributes.has(key) ? subjectSchema.safeParse(attributes.get(key)).data : undefined;
    if (subject !== undefined) return { subject, isSubjectStated: key === OWN_SUBJECT_KEY };
  }
  return {};
}

function digestOf(trace: string, args: JsonObject): string {
  return hash("sha256", trace + canonicalJson(args), "base64url");
}

function kindOf(raw: RawSpan): SpanKind {
  const stated = KIND_KEYS.map((key) => asName(raw.attributes.get(key))?.toLowerCase() ?? "");
  const kind = stated.map((name) => KINDS.get(name)).find(Boolean);
  if (kind === "tool" && raw.name.startsWith("handoff to ")) return "handoff";
  // Google ADK sums up parallel calls in one more span, after the span of each.
  if (kind === "tool" && raw.attributes.get("gen_ai.tool.name") === "(merged tools)") return "other";
  if (kind) return kind;
  if (stated.some((name) => /^ai\..*\.do(generate|stream)$/.test(name))) return "model";
  if (stated.some(Boolean)) return "other";
  if (first(raw, ["gen_ai.tool.name", "ai.toolCall.name"])) return "tool";
  return first(raw, ["llm.request.type", "gen_ai.request.model", "gcp.vertex.agent.llm_response"]) ? "model" : "other";
}

function readMessages(
  raw: RawSpan,
  { kind, agent }: Pick<AgentSpan, "kind" | "agent">,
  ok: boolean,
): Pick<AgentSpan, "calls"> & Partial<AgentSpan> {
  const given = inputMessages(raw);
  const answered = outputMessages(raw);
  const asked = given.filter(({ role, text }) => role === "user" && text);
  const last = answered.at(-1);
  const input = asked.at(-1)?.text;
  const output = last?.calls.length === 0 && last.text ? last.text : undefined;
  const calls = kind === "model" || kind === "agent" ? answered.flatMap((message) => message.calls) : [];
  if (kind === "model") {
    const managed = idOf(MANAGED_AGENT.exec(asked[0]?.text ?? "")?.[1]);
    return { agent: agent ?? managed, calls, content: { ok, input, output, responses: newResponses(given) } };
  }
  const content = {
    ok,
    input: input ?? asText(first(raw, INPUT_KEYS)),
    output: output ?? asText(first(raw, OUTPUT_KEYS)),
  };
  if (kind === "handoff") return { agent: idOf(raw.name.split(/^handoff to | → /)[1]), calls, content };
  if (kind !== "agent") return { calls, content: { ok } };
  return {
    agent: agent ?? idOf(first(raw, ["graph.node.name", "graph.node.id", "traceloop.entity.name"])),
    title: raw.attributes.has("ai.operationId") ? undefined : idOf(raw.name.replace(/^invoke_agent ?|\.agent$/, "")),
    sender: idOf(raw.attributes.get("graph.node.parent_id") ?? raw.attributes.get("gen_ai.agent.handoff_parent")),
    calls,
    content,
  };
}

/** Each request repeats the whole conversation. Only what follows the model's last turn is news. */
function newResponses(given: Message[]): [string, string][] {
  const lastTurn = given.findLastIndex(({ role }) => role === "assistant" || role === "model");
  return given.slice(lastTurn + 1).flatMap((message) => message.responses);
}

function kinds(kind: SpanKind, names: string): [string, SpanKind][] {
  return names.split(" ").map((name) => [name, kind]);
}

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

function readTool(raw: RawSpan, ok: boolean): Pick<AgentSpan, "calls" | "content" | "starts"> {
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
