import { parseStrictJson } from "../../core/crypto/strict-json.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { type Outcome, readToolResult } from "../outcome.ts";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;

/** Deeper than a step may be, since most messages only pass through. */
const MAX_DEPTH = 256;
const MAX_LINE_LENGTH = 64 * 1024 * 1024;

/** Splits at line feeds alone, as the protocol does. */
export async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    if (rest.length > MAX_LINE_LENGTH) throw new HoldfastError("too_large", "An MCP message is longer than 64 MiB.");
    yield* lines;
  }
  if (rest !== "") yield rest;
}

/** Refuses what a server might read otherwise than the gate does: a key twice, or `Method` where Go ignores case. */
export function parseClientMessage(line: string): Json {
  const message = parseStrictJson(line.replace(/^\ufeff/, ""), { maxDepth: MAX_DEPTH });
  for (const one of [message].flat().filter(isJsonObject)) {
    assertSpelled(one, ["method", "params"]);
    if (isToolCall(one) && isJsonObject(one.params)) assertSpelled(one.params, ["name", "arguments"]);
  }
  return message;
}

function assertSpelled(object: JsonObject, names: string[]): void {
  const other = Object.keys(object).find(
    (key) => !names.includes(key) && names.includes(key.toUpperCase().toLowerCase()),
  );
  if (other !== undefined) throw new HoldfastError("invalid", `The key ${other} must be in lower case.`);
}

export function isToolCall(message: Json): message is JsonObject {
  return isJsonObject(message) && message.method === "tools/call";
}

export function errorLine(id: Json | undefined, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id: id ?? null, error: { code, message } });
}

/** A tool's failure, which reaches the model, where a protocol error might not. */
export function failureLine(id: Json, text: string): string {
  const result = { content: [{ type: "text", text }], isError: true, resultType: "complete" };
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}

/** What a server's response says of a call. Undefined if the call has not finished. */
export function outcomeIn({ result, error }: JsonObject): Outcome | undefined {
  if (!isJsonObject(result)) return { ok: false, content: readToolResult(error).content };
  if ((result.resultType ?? "complete") !== "complete" || result.task !== undefined) return undefined;
  const blocks = Array.isArray(result.content) ? result.content.filter(isJsonObject) : [];
  const texts = blocks.map(({ text, resource }) => (isJsonObject(resource) ? resource.text : text));
  const shown = readToolResult(texts).content ?? "";
  const structured = readToolResult(result.structuredContent).content ?? "";
  return { ok: result.isError !== true, content: shown.includes(structured) ? shown : `${shown}\n${structured}` };
}
