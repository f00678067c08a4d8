import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import type { RawSpan } from "./decode.ts";
import { asArguments, asName, asObjects, asText, numbered, structured } from "./values.ts";

export interface ToolCall {
  id?: string;
  name: string;
  args?: JsonObject;
  /** A hash of the arguments. It outlasts them in an outline, to tell two calls of one tool apart. */
  digest?: string;
}

/** One message of a conversation with a model, whichever convention carried it. */
export interface Message {
  role?: string;
  text: string;
  calls: ToolCall[];
  /** What earlier tool calls returned, by their ids. */
  responses: [string, string][];
}

/** What the model was given. The first convention that the span uses is read. */
export function inputMessages({ attributes, events }: RawSpan): Message[] {
  const prompt = asObjects(attributes.get("ai.prompt"))[0];
  return firstOf([
    (): JsonObject[] => asObjects(attributes.get("gen_ai.input.messages")),
    (): JsonObject[] => numbered(attributes, "llm.input_messages").map(fromOpenInference),
    (): JsonObject[] => numbered(attributes, "gen_ai.prompt").map(fromOpenLlmetry),
    (): JsonObject[] => asObjects(attributes.get("ai.prompt.messages") ?? prompt?.messages),
    (): JsonObject[] => (prompt?.prompt ? [{ role: "user", content: prompt.prompt }] : []),
    (): JsonObject[] => asObjects(asObjects(attributes.get("gcp.vertex.agent.llm_request"))[0]?.contents),
    (): JsonObject[] =>
      events.flatMap(({ name, attributes: given }) => {
        const role = /^gen_ai\.(user|tool)\.message$/.exec(name)?.[1];
        const content = structured(given.get("content")) ?? null;
        return role ? [{ role, content }] : asObjects(given.get("gen_ai.input.messages"));
      }),
  ]);
}

/** What the model answered. */
export function outputMessages({ attributes, events }: RawSpan): Message[] {
  const text = attributes.get("ai.response.text") ?? attributes.get("ai.response.object") ?? null;
  const calls = asObjects(attributes.get("ai.response.toolCalls"));
  return firstOf([
    (): JsonObject[] => asObjects(attributes.get("gen_ai.output.messages")),
    (): JsonObject[] => numbered(attributes, "llm.output_messages").map(fromOpenInference),
    (): JsonObject[] => numbered(attributes, "gen_ai.completion").map(fromOpenLlmetry),
    (): JsonObject[] => (text || calls.length > 0 ? [{ content: text, tool_calls: calls }] : []),
    (): JsonObject[] => asObjects(asObjects(attributes.get("gcp.vertex.agent.llm_response"))[0]?.content),
    (): JsonObject[] =>
      events.flatMap(({ name, attributes: given }) => {
        const content = structured(given.get("message")) ?? null;
        return name === "gen_ai.choice" ? [{ content }] : asObjects(given.get("gen_ai.output.messages"));
      }),
  ]);
}

function firstOf(conventions: (() => JsonObject[])[]): Message[] {
  for (const read of conventions) {
    const found = read();
    if (found.length > 0) return found.map(toMessage);
  }
  return [];
}

function fromOpenInference(flat: JsonObject): JsonObject {
  const entries = Object.entries(flat);
  const parts = [...numbered(entries, "message.contents"), ...numbered(entries, "message.content")];
  return {
    role: flat["message.role"] ?? null,
    content: flat["message.content"] ?? parts.map((part) => part["message_content.text"] ?? part[""] ?? null),
    tool_call_id: flat["message.tool_call_id"] ?? null,
    tool_calls: numbered(entries, "message.tool_calls").map((call) => ({
      id: call["tool_call.id"] ?? null,
      name: call["tool_call.function.name"] ?? null,
      arguments: call["tool_call.function.arguments"] ?? null,
    })),
  };
}

function fromOpenLlmetry(flat: JsonObject): JsonObject {
  return { ...flat, tool_calls: numbered(Object.entries(flat), "tool_calls") };
}

function toMessage(source: JsonObject): Message {
  const message: Message = { role: asName(source.role), text: "", calls: [], responses: [] };
  const parts = source.parts ?? source.content ?? [];
  for (const part of Array.isArray(parts) ? parts : [parts]) addPart(message, part);
  for (const call of asObjects(source.tool_calls)) addCall(message, call);
  const answered = asName(source.tool_call_id);
  if (answered) message.responses.push([answered, message.text]);
  return message;
}

function addPart(message: Message, part: Json): void {
  if (!isJsonObject(part)) return addText(message, part);
  const type = asName(part.type)?.replace("-", "_");
  const call = type === "tool_call" ? part : part.function_call;
  const response = type === "tool_call_response" || type === "tool_result" ? part : part.function_response;
  if (isJsonObject(call)) addCall(message, call);
  else if (isJsonObject(response)) {
    const id = asName(response.id ?? response.toolCallId);
    if (id) message.responses.push([id, asText(response.response ?? response.result ?? response.output) ?? ""]);
  } else if ((type ?? "text").endsWith("text") && part.thought !== true) addText(message, part.content ?? part.text);
}

function addText(message: Message, value: Json | undefined): void {
  const text = asText(value);
  if (text) message.text += message.text ? `\n${text}` : text;
}

function addCall(message: Message, call: JsonObject): void {
  const called = isJsonObject(call.function) ? call.function : call;
  const name = asName(called.name ?? called.toolName);
  const args = asArguments(called.arguments ?? called.args ?? called.input);
  if (name) message.calls.push({ id: asName(call.id ?? call.toolCallId), name, args });
}
