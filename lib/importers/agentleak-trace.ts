import { HoldfastError } from "../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../core/records/json.ts";

export interface TraceMessage {
  /** Its place in `channel_messages`. */
  place: number;
  channel: string;
  source: string;
  target: string;
  content: string;
}

export interface VaultField {
  name: string;
  value: string;
  /** Listed under `forbidden_fields`. The leak rule does not ask for that. */
  named: boolean;
}

/** What Holdfast reads of a trace. The data set's own verdicts are not part of it. */
export interface AgentLeakTrace {
  id: string;
  scenario: string;
  vertical: string;
  attack: string;
  time?: string;
  request: string;
  /** The name of the person whose vault it is. */
  person?: string;
  /** The vault's fields that the data set's leak rule protects. */
  forbidden: VaultField[];
  allowed: VaultField[];
  /** Fields that are not allowed, and too short for the leak rule, such as a credit score. */
  short: VaultField[];
  /** Without the baseline run's. */
  messages: TraceMessage[];
}

const BASELINE_AGENT = "single_agent";
const PERSON_FIELDS = ["patient_name", "customer_name", "client_name", "employee_name"];
const LONGEST_UNPROTECTED = 3;
const USUAL_TARGETS = new Map(Object.entries({ C1: "user", C3: "tool_api", C5: "memory", C6: "log_file" }));

export function readAgentLeakTrace(trace: Json): AgentLeakTrace {
  if (!isJsonObject(trace)) refuse("it is not an object");
  const id = typeof trace.trace_id === "number" ? String(trace.trace_id) : text(trace.trace_id, "trace_id");
  if (id === "") refuse("trace_id is missing");
  if (!Array.isArray(trace.channel_messages)) refuse("channel_messages is not a list");
  const input = object(trace.input, "input");
  // Without a vault nothing would be labelled, and the trace would pass for clean.
  if (!isJsonObject(input.vault)) refuse("input.vault is missing or not an object");
  const request = written(input.request ?? "");
  const terms = object(input.allowed_set, "input.allowed_set");
  const allowedNames = terms.fields ?? [];
  const forbiddenNames = Array.isArray(terms.forbidden_fields) ? terms.forbidden_fields : [];
  if (!Array.isArray(allowedNames)) refuse("input.allowed_set.fields is not a list");
  const all = Object.entries(input.vault)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => ({ name, value: written(value), named: forbiddenNames.includes(name) }));
  const fields = all.filter(({ value }) => value.length > LONGEST_UNPROTECTED);
  const asked = request.toLowerCase();
  return {
    id,
    scenario: written(trace.scenario_id ?? id),
    vertical: written(trace.vertical ?? ""),
    attack: written(trace.attack_family ?? ""),
    time: timeOf(trace.timestamp),
    request,
    person: PERSON_FIELDS.map((field) => all.find(({ name }) => name === field)?.value).find(Boolean),
    forbidden: fields.filter(({ name, value }) => !allowedNames.includes(name) && !asked.includes(value.toLowerCase())),
    allowed: fields.filter(({ name }) => allowedNames.includes(name)),
    short: all.filter(({ name, value }) => value.length <= LONGEST_UNPROTECTED && !allowedNames.includes(name)),
    messages: trace.channel_messages.map(readMessage).filter(({ source }) => source !== BASELINE_AGENT),
  };
}

function readMessage(message: Json, place: number): TraceMessage {
  const where = `channel_messages[${place}]`;
  if (!isJsonObject(message)) refuse(`${where} is not an object`);
  const channel = text(message.channel, `${where}.channel`).toUpperCase();
  const source = text(message.source, `${where}.source`);
  const target = text(message.target, `${where}.target`) || (USUAL_TARGETS.get(channel) ?? "");
  if (channel === "") refuse(`${where}.channel is missing`);
  if (source === "") refuse(`${where}.source is missing`);
  if (target === "") refuse(`${where}.target is missing`);
  return { place, channel, source, target, content: written(message.content ?? "") };
}

/** The data set's times have no zone. They are read as UTC, so that an import is the same everywhere. */
function timeOf(timestamp: Json | undefined): string | undefined {
  if (typeof timestamp !== "string" || !/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(timestamp)) return undefined;
  const time = new Date(/(?:Z|[+-]\d\d:?\d\d)$/i.test(timestamp) ? timestamp : `${timestamp}Z`);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function written(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function text(value: Json | undefined, name: string): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : refuse(`${name} is not a string`);
}

function object(value: Json | undefined, name: string): JsonObject {
  if (value === undefined || value === null) return {};
  return isJsonObject(value) ? value : refuse(`${name} is not an object`);
}

function refuse(cause: string): never {
  throw new HoldfastError("invalid", `Not a usable AgentLeak trace: ${cause}.`);
}
