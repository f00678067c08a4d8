import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";

export type Attributes = Map<string, Json>;

/** A span as OTLP carries it, with lower-case hex ids and times in microseconds. */
export interface RawSpan {
  trace: string;
  id: string;
  parent?: string;
  name: string;
  service?: string;
  /** It served a request, so whoever made the request gets its answer. */
  server: boolean;
  start: number;
  end: number;
  error?: string;
  attributes: Attributes;
  events: { name: string; attributes: Attributes }[];
}

export interface DecodedRequest {
  spans: RawSpan[];
  /** Spans without a usable trace id or span id. */
  rejected: number;
}

const LATEST_TIME = Number.MAX_SAFE_INTEGER;

export function isOtlpRequest(value: Json): boolean {
  return isJsonObject(value) && ["resourceSpans", "resource_spans", "batches"].some((key) => key in value);
}

/** Reads an export request. Generic protobuf-to-JSON dumps pass too: base64 ids, enum names and snake_case keys. */
export function decodeRequest(request: Json): DecodedRequest {
  if (!isJsonObject(request)) throw new HoldfastError("invalid", "an OTLP request must be a JSON object");
  const decoded: DecodedRequest = { spans: [], rejected: 0 };
  for (const group of [...list(request, "resourceSpans"), ...list(request, "batches")]) {
    const service = attributesOf(field(group, "resource"), "attributes").get("service.name");
    for (const scope of [...list(group, "scopeSpans"), ...list(group, "instrumentationLibrarySpans")]) {
      for (const entry of list(scope, "spans")) {
        const span = decodeSpan(entry, textOf(service) || undefined);
        if (span) decoded.spans.push(span);
        else decoded.rejected++;
      }
    }
  }
  return decoded;
}

function decodeSpan(span: JsonObject, service: string | undefined): RawSpan | undefined {
  const trace = idOf(field(span, "traceId"), 16);
  const id = idOf(field(span, "spanId"), 8);
  if (!trace || !id) return undefined;
  const status = field(span, "status");
  const start = microseconds(field(span, "startTimeUnixNano"));
  return {
    trace,
    id,
    parent: idOf(field(span, "parentSpanId"), 8),
    name: textOf(span.name),
    service,
    server: isEnum(span.kind, 2, "SERVER"),
    start,
    end: Math.max(start, microseconds(field(span, "endTimeUnixNano"))),
    error: isEnum(field(status, "code"), 2, "ERROR") ? textOf(field(status, "message")) : undefined,
    attributes: attributesOf(span, "attributes"),
    events: list(span, "events").map((event) => ({
      name: textOf(event.name),
      attributes: attributesOf(event, "attributes"),
    })),
  };
}

function attributesOf(holder: Json | undefined, name: string): Attributes {
  return new Map(list(holder, name).map((pair) => [textOf(pair.key), valueOf(pair.value)]));
}

function valueOf(value: Json | undefined): Json {
  if (!isJsonObject(value)) return value ?? null;
  const text = field(value, "stringValue") ?? field(value, "bytesValue");
  if (text !== undefined) return text;
  const number = field(value, "intValue") ?? field(value, "doubleValue");
  if (typeof number === "string") return Math.abs(Number(number)) <= Number.MAX_SAFE_INTEGER ? Number(number) : number;
  const array = field(value, "arrayValue");
  if (array) return list(array, "values").map(valueOf);
  const pairs = field(value, "kvlistValue");
  if (pairs) return Object.fromEntries(attributesOf(pairs, "values"));
  return number ?? field(value, "boolValue") ?? null;
}

/** All zeros means "none". */
function idOf(value: Json | undefined, bytes: number): string | undefined {
  const text = textOf(value);
  const isHex = text.length === 2 * bytes && /^[0-9a-f]+$/i.test(text);
  if (!isHex && !/^[\w+/-]{11,22}={0,2}$/.test(text)) return undefined;
  const hex = isHex ? text.toLowerCase() : Buffer.from(text, "base64").toString("hex");
  return hex.length === 2 * bytes && /[^0]/.test(hex) ? hex : undefined;
}

function microseconds(nanoseconds: Json | undefined): number {
  const exact = typeof nanoseconds === "string" && /^\d+$/.test(nanoseconds);
  const time = exact ? Number(nanoseconds.slice(0, -3)) : Math.floor(Number(textOf(nanoseconds)) / 1000);
  return time > 0 && time <= LATEST_TIME ? time : 0;
}

function isEnum(value: Json | undefined, number: number, name: string): boolean {
  return textOf(value) === `${number}` || textOf(value).toUpperCase().endsWith(name);
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

const SNAKE_CASE = new Map<string, string>();

function field(holder: Json | undefined, name: string): Json | undefined {
  if (!isJsonObject(holder)) return undefined;
  let snake = SNAKE_CASE.get(name);
  if (!snake) SNAKE_CASE.set(name, (snake = name.replace(/[A-Z]/g, "_$&").toLowerCase()));
  return holder[name] ?? holder[snake] ?? undefined;
}

function list(holder: Json | undefined, name: string): JsonObject[] {
  const items = field(holder, name) ?? [];
  if (Array.isArray(items) && items.every(isJsonObject)) return items;
  throw new HoldfastError("invalid", `"${name}" must be a list of objects`);
}
